// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The geometry of the tiled kernels, first half: what one pulse looks like from one tile,
// worked out in double, and whether floats are good enough from there on.
// docs/architecture.md derives the formulas.

#include "core/backprojection/scene.h"
#include "core/backprojection/staged_pulse.h"

namespace gr::sar::bp {

//! The degree of a tiling that takes a square root at every pixel, as height maps need.
constexpr int exact_degree = 0;

//! The degree at which all the block's pulses share one curvature of phase along a run.
//! That is applied once, at the end, and the rest of the phase is linear.
constexpr int shared_curve_degree = 1;

//! The degree at which phase over a patch of `separable_lines` runs is a term of the line
//! plus a term of the place along it. The block's pulses share the twist that is left.
constexpr int separable_degree = -1;
constexpr int separable_lines = 32;

constexpr int runs_per_line = 4;

//! The maximum phase error, in radians, that a tiled pulse may have: 82 dB, or 66 dB for
//! the precision `fast`.
constexpr double tiled_tolerance = 8e-5;
constexpr double fast_tolerance = 5e-4;

//! How the image is cut up for one block of pulses. Each line of a tile is a few runs of
//! adjacent pixels, along which range is a polynomial.
struct tiling {
    int side;
    int degree;
    bool runs_down; //!< Runs follow columns instead of rows
    int max_bins;   //!< The widest window of a profile that a tile can stage
    double tolerance = tiled_tolerance;

    //! The same, but a compiler can leave out what other shapes need.
    SAR_PORTABLE tiling known_as(int own_side, int own_degree) const
    {
        return { own_side, own_degree, runs_down, max_bins, tolerance };
    }

    //! A run's pixels are from -half_run() to half_run() - 1 steps past its middle.
    SAR_PORTABLE double half_run() const { return 0.5 * side / runs_per_line; }
};

//! A tile's pixels are at centre + u * along + v * across + height, with whole u and v
//! from -side / 2 to side / 2 - 1.
struct tile {
    int top;
    int left;
    vec3 centre;
    vec3 along;
    vec3 across;
    double centre_height; //!< Of the height map, midway between its extremes here
    double relief;        //!< How far the height map strays from that
    double height_unit;   //!< Heights split into a whole number of these and a rest
    double radius;        //!< No pixel is farther from the centre
    double shared_curve;  //!< The x^2 term along a run, or the twist, in radians

    //! \p typical, from the middle of the block, gives the shared curve.
    SAR_PORTABLE static tile
    at(const scene_view& scene, const tiling& cut, int index, const staged_pulse& typical)
    {
        tile t{};
        t.top = index / scene.tiles_across(cut.side) * cut.side;
        t.left = index % scene.tiles_across(cut.side) * cut.side;
        t.along = cut.runs_down ? scene.row_step : scene.col_step;
        t.across = cut.runs_down ? scene.col_step : scene.row_step;
        if (scene.relief)
            t.measure_relief(scene, cut.side);
        const int half = cut.side / 2;
        t.centre =
            scene.on_plane(t.top + half, t.left + half) + vec3{ 0, 0, t.centre_height };
        const double diagonal = ::sqrt(dot(t.along, t.along) + dot(t.across, t.across) +
                                       2 * ::fabs(dot(t.along, t.across)));
        t.height_unit = diagonal / 16 + 1e-9;
        t.radius = half * diagonal + t.relief;
        if (cut.degree == shared_curve_degree)
            t.shared_curve = pi * typical.turns_per_metre *
                             (t.curve_from(typical.tx) + t.curve_from(typical.rx));
        if (cut.degree == separable_degree)
            t.shared_curve = pi * typical.turns_per_metre *
                             (t.twist_from(typical.tx) + t.twist_from(typical.rx));
        return t;
    }

    SAR_PORTABLE double curve_from(vec3 antenna) const
    {
        const vec3 look = centre - antenna;
        const double range = ::sqrt(dot(look, look)) + 1e-30;
        return curve_at(1 / range, dot(look, along) / range);
    }

    //! The range's u v term.
    SAR_PORTABLE double twist_from(vec3 antenna) const
    {
        const vec3 look = centre - antenna;
        const double square = dot(look, look) + 1e-30;
        return (dot(along, across) - dot(look, along) * dot(look, across) / square) /
               ::sqrt(square);
    }

    //! The x^2 term of a range that grows by \p slope with each step along.
    SAR_PORTABLE double curve_at(double inverse_range, double slope) const
    {
        return 0.5 * (dot(along, along) - slope * slope) * inverse_range;
    }

    SAR_PORTABLE void measure_relief(const scene_view& scene, int side)
    {
        const interval span = scene.heights_in(top, left, side);
        centre_height = (span.low + span.high) / 2;
        relief = (span.high - span.low) / 2;
    }
};

//! The way from one antenna to a tile's centre: its length, and how that grows with a
//! step along and a step across.
struct leg {
    float range;
    float along;
    float across;
};

//! One pulse seen from one tile, with what most kernels need first. Phases are in
//! radians. Their slopes are wrapped, which is harmless because they multiply whole
//! numbers, and keeps phases small enough for floats.
struct alignas(16) tile_view {
    leg tx;
    float bin_curve; //!< The x^2 term along a run through the centre
    float phase;
    float phase_along;
    float phase_across;
    float wavenumber; //!< Radians per metre
    float bin;        //!< Of the tile's centre, past `centre_sample`
    float bins_per_metre;
    int centre_sample; //!< Among the block's profiles
    int reach;         //!< Pixels fall in the bins within this many of `centre_sample`
    leg rx;
    float tx_up; //!< How each leg grows with a height unit
    float rx_up;
    float phase_up;      //!< For a whole height unit
    float phase_up_rest; //!< The same, not wrapped

    //! How far apart neighbouring lines of pixels read the profile.
    double bins_per_line() const
    {
        return std::abs(tx.across + rx.across) / 2 * bins_per_metre;
    }
};

enum class route {
    skip,     //!< The pulse adds nothing to the tile
    tiled,    //!< The view is filled in and its error is within the tolerance
    per_pixel //!< Too near, too steep, too wide, or on the edge of the beam or swath
};

//! The leg in double, and bounds over the tile on what floats will make of it.
struct leg_analysis {
    double range;
    vec3 slopes;   //!< Along, across and up
    double spread; //!< No pixel's range is farther from the centre's
    double error;  //!< In metres
    double curve;  //!< The x^2 term along a run through the centre

    SAR_PORTABLE leg_analysis(const tile& t, const tiling& cut, vec3 antenna)
    {
        const vec3 look = t.centre - antenna;
        range = ::sqrt(dot(look, look));
        const double inverse_range = 1 / (range + 1e-30);
        const vec3 unit = inverse_range * look;
        slopes = { dot(unit, t.along), dot(unit, t.across), unit.z * t.height_unit };
        curve = t.curve_at(inverse_range, slopes.x);
        spread = t.radius;
        error = HUGE_VAL;
        if (range <= 2 * t.radius)
            return;

        const double inverse_nearest = 1 / (range - t.radius);
        const double bend = 0.5 * t.radius * t.radius * inverse_nearest;
        const double linear = 0.5 * cut.side * (::fabs(slopes.x) + ::fabs(slopes.y)) +
                              ::fabs(unit.z) * t.relief;
        spread = ::fmin(t.radius, linear + bend);
        error = 8 * rounding * bend + truncation(t, cut, inverse_nearest);
    }

    SAR_PORTABLE leg rounded() const
    {
        return { float(range), float(slopes.x), float(slopes.y) };
    }

    //! Lagrange's remainder for the range along a run.
    SAR_PORTABLE static double
    truncation(const tile& t, const tiling& cut, double inverse_nearest)
    {
        if (cut.degree == exact_degree)
            return 0;
        // The largest that the next coefficient gets in any direction, at unit range.
        constexpr double third = 0.193;
        constexpr double fourth = 0.125;
        const double half_run = cut.half_run() * ::sqrt(dot(t.along, t.along));
        const double angle = half_run * inverse_nearest;
        if (cut.degree == 3)
            return fourth * half_run * angle * angle * angle;
        if (cut.degree == 2)
            return third * half_run * angle * angle;
        const double tile_angle = t.radius * inverse_nearest;
        if (cut.degree == separable_degree) // One quadratic serves the whole tile.
            return third * t.radius * tile_angle * tile_angle;
        // A shared curve is the centre's, and the true one drifts across the tile. Its
        // runs also start from a first-order bend.
        return third * (half_run + 3 * t.radius) * angle * angle +
               2 * fourth * t.radius * tile_angle * tile_angle * tile_angle;
    }

    static constexpr double rounding = 0x1p-24;
};

//! Decides which kernel gets a pulse for a tile, and fills \p view for the tiled one.
SAR_PORTABLE route examine(const tile& t,
                           const tiling& cut,
                           const staged_pulse& p,
                           tile_view& view)
{
    const double depth = p.cone.depth(t.centre - p.tx);
    if (depth < -t.radius)
        return route::skip;

    const leg_analysis out(t, cut, p.tx);
    const leg_analysis back = p.rx == p.tx ? out : leg_analysis(t, cut, p.rx);
    const double past_near = (out.range + back.range) / 2 - p.near_range;
    const double bin = past_near * p.bins_per_metre;
    const double centre_bin = ::floor(bin);
    const double reach =
        ::floor((out.spread + back.spread) / 2 * p.bins_per_metre + 1.01);
    if (centre_bin + reach < 0 || centre_bin - reach >= p.bins)
        return route::skip;

    // White noise, the worst case, changes by sqrt(3) of its size from bin to bin.
    constexpr double per_bin = 1.75;
    const vec3 turns = p.turns_per_metre / 2 * (out.slopes + back.slopes);
    const double height_turns =
        t.relief > 0 ? t.relief / t.height_unit + ::fabs(turns.z) : 0;
    const double wavenumber = 2 * pi * p.turns_per_metre;
    double error =
        (wavenumber + per_bin * p.bins_per_metre) * (out.error + back.error) / 2 +
        leg_analysis::rounding * (pi * (cut.side + height_turns) + per_bin * reach);
    const double curve = (out.curve + back.curve) / 2;
    double unshared = 0;
    if (cut.degree == shared_curve_degree) {
        // What this pulse's curve has beyond the shared one is replaced by its mid-value.
        constexpr double recurrence_error = 1e-5;
        unshared =
            (wavenumber * curve - t.shared_curve) * cut.half_run() * cut.half_run() / 2;
        error += ::fabs(unshared) + recurrence_error;
    } else if (cut.degree == separable_degree) {
        const double twist = (t.twist_from(p.tx) + t.twist_from(p.rx)) / 2;
        error += ::fabs(wavenumber * twist - t.shared_curve) * cut.half_run() *
                 separable_lines / 2;
    }

    // A pixel that rounding moved across the beam's or swath's edge would be all wrong.
    const bool on_edge =
        depth <= t.radius || centre_bin - reach < 0 || centre_bin + reach >= p.bins - 1;
    if (on_edge || !(error <= cut.tolerance) || 2 * reach + 1 > cut.max_bins)
        return route::per_pixel;

    view = { out.rounded(),
             float(curve * p.bins_per_metre),
             float(2 * pi * wrap(p.near_turns + past_near * p.turns_per_metre) +
                   unshared),
             float(2 * pi * wrap(turns.x)),
             float(2 * pi * wrap(turns.y)),
             float(wavenumber),
             float(bin - centre_bin),
             float(p.bins_per_metre),
             p.offset + int(centre_bin),
             int(reach),
             back.rounded(),
             float(out.slopes.z),
             float(back.slopes.z),
             float(2 * pi * wrap(turns.z)),
             float(2 * pi * turns.z) };
    return route::tiled;
}

} // namespace gr::sar::bp

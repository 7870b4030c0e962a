// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The geometry of the tiled kernels, second half: from a tile's view of a pulse to each
// pixel's bin and phase, in float. Range is the centre's, plus a linear part, plus a
// small bend, and only the bend is ever multiplied by the carrier.

#include "core/backprojection/tile.h"

namespace gr::sar::bp {

//! A place in a tile, with the lengths that no pulse changes.
struct tile_offset {
    float u;
    float v;
    float square;       //!< Of its distance from the centre
    float dot_along;    //!< Of that offset with one step along
    float along_square; //!< Of one step along

    SAR_PORTABLE static tile_offset at(const tile& t, int u, int v, double height = 0)
    {
        const vec3 offset = u * t.along + v * t.across + vec3{ 0, 0, height };
        return { float(u),
                 float(v),
                 float(dot(offset, offset)),
                 float(dot(offset, t.along)),
                 float(dot(t.along, t.along)) };
    }
};

struct bent {
    float bend;
    float inverse_range;
};

//! What range has beyond its \p linear part, with no cancellation and no truncation.
SAR_PORTABLE bent bend_of(float centre_range, float linear, float offset_square)
{
    const float aside = offset_square - linear * linear;
    const float ahead = centre_range + linear;
    const float range_square = ahead * ahead + aside;
    const float inverse_range = fast_rsqrt(range_square);
    return { fast_divide(aside, range_square * inverse_range + ahead), inverse_range };
}

//! The same to first order in the bend, which is enough wherever a curve can be shared.
SAR_PORTABLE bent far_bend_of(float centre_range, float linear, float offset_square)
{
    const float inverse_range = fast_divide(1, centre_range + linear);
    return { 0.5F * (offset_square - linear * linear) * inverse_range, inverse_range };
}

template <int Degree>
struct polynomial {
    float c[Degree + 1];

    //! Split into even and odd parts, which x and -x share.
    SAR_PORTABLE float operator()(float x) const
    {
        static_assert(Degree == 2 || Degree == 3);
        const float even = c[2] * (x * x) + c[0];
        const float odd = Degree == 3 ? c[Degree] * (x * x) + c[1] : c[1];
        return odd * x + even;
    }
};

//! One leg's range along a run, about the run's middle.
template <int Degree>
struct leg_series {
    float linear;
    float slope;
    polynomial<Degree> bend;

    SAR_PORTABLE leg_series(const leg& way, const tile_offset& middle)
        : linear(way.along * middle.u + way.across * middle.v), slope(way.along)
    {
        const bent here = Degree == shared_curve_degree
                              ? far_bend_of(way.range, linear, middle.square)
                              : bend_of(way.range, linear, middle.square);
        float* c = bend.c;
        c[0] = here.bend;
        c[1] = (middle.dot_along - slope * (linear + here.bend)) * here.inverse_range;
        // The square of the range is quadratic in x, which fixes every further term.
        const float first = slope + c[1];
        if constexpr (Degree >= 2)
            c[2] = 0.5F * (middle.along_square - first * first) * here.inverse_range;
        if constexpr (Degree >= 3)
            c[3] = -first * c[2] * here.inverse_range;
    }

    SAR_PORTABLE void average_with(const leg_series& other)
    {
        linear = 0.5F * (linear + other.linear);
        slope = 0.5F * (slope + other.slope);
        SAR_UNROLL
        for (int n = 0; n <= Degree; ++n)
            bend.c[n] = 0.5F * (bend.c[n] + other.bend.c[n]);
    }
};

//! Bin (past the view's centre sample) and phase, x pixels from the middle of a run.
template <int Degree>
struct run {
    polynomial<Degree> bin;
    polynomial<Degree> phase;

    SAR_PORTABLE static run
    of(const tile_view& view, const tile_offset& middle, bool bistatic)
    {
        leg_series<Degree> range(view.tx, middle);
        if (bistatic)
            range.average_with(leg_series<Degree>(view.rx, middle));
        run r{};
        SAR_UNROLL
        for (int n = 2; n <= Degree; ++n) {
            r.bin.c[n] = view.bins_per_metre * range.bend.c[n];
            r.phase.c[n] = view.wavenumber * range.bend.c[n];
        }
        r.bin.c[0] = view.bins_per_metre * (range.linear + range.bend.c[0]) + view.bin;
        r.bin.c[1] = view.bins_per_metre * (range.slope + range.bend.c[1]);
        r.phase.c[0] = view.wavenumber * range.bend.c[0] + view.phase +
                       view.phase_along * middle.u + view.phase_across * middle.v;
        r.phase.c[1] = view.wavenumber * range.bend.c[1] + view.phase_along;
        return r;
    }
};

//! A pixel's height over its tile's centre, in height units, and its squared distance.
struct raised_pixel {
    float whole;
    float rest;
    float square;

    SAR_PORTABLE static raised_pixel
    at(const scene_view& scene, const tiling& cut, const tile& t, int u, int v)
    {
        const int row = t.top + cut.side / 2 + (cut.runs_down ? u : v);
        const int col = t.left + cut.side / 2 + (cut.runs_down ? v : u);
        const double height = scene.height(row, col) - t.centre_height;
        const double units = height / t.height_unit;
        return { float(units - wrap(units)),
                 float(wrap(units)),
                 tile_offset::at(t, u, v, height).square };
    }
};

struct reading {
    float bin; //!< Past the view's centre sample
    float phase;
};

//! The exact degree: pixel (u, v) on its own.
SAR_PORTABLE reading
read_exactly(const tile_view& view, float u, float v, raised_pixel pixel, bool bistatic)
{
    const float height = pixel.whole + pixel.rest;
    float linear = view.tx.across * v + view.tx.along * u + view.tx_up * height;
    float bend = bend_of(view.tx.range, linear, pixel.square).bend;
    if (bistatic) {
        const float back = view.rx.across * v + view.rx.along * u + view.rx_up * height;
        linear = 0.5F * (linear + back);
        bend = 0.5F * (bend + bend_of(view.rx.range, back, pixel.square).bend);
    }
    return { view.bins_per_metre * (linear + bend) + view.bin,
             view.phase + view.phase_across * v + view.phase_along * u +
                 view.phase_up * pixel.whole + view.phase_up_rest * pixel.rest +
                 view.wavenumber * bend };
}

} // namespace gr::sar::bp

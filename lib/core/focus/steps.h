// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The heavy parts of autofocus. See core/lanes.h.
//
// A pulse's echo at a point is what backprojection would add there. Echoes are stored a
// pulse to a row.

#include "core/beam.h"
#include "core/lanes.h"

namespace gr::sar::focusing {

SAR_PORTABLE float power_of(sample value)
{
    return value.x * value.x + value.y * value.y;
}
SAR_PORTABLE sample conjugate(sample value) { return { value.x, -value.y }; }

//! Keys's cubic, with the parameter that keeps most of a barely oversampled band.
SAR_PORTABLE sample interpolated(const sample* bins, int count, float bin)
{
    if (!(bin >= 1 && bin < static_cast<float>(count - 2)))
        return { 0, 0 };
    const int whole = static_cast<int>(bin);
    const float t = bin - static_cast<float>(whole);
    const float s = 1 - t;
    const sample* const near = bins + whole;
    sample sum{ 0, 0 };
    sum = plus_scaled(sum, -0.75F * t * s * s, near[-1]);
    sum = plus_scaled(sum, 1 + t * t * (1.25F * t - 2.25F), near[0]);
    sum = plus_scaled(sum, 1 + s * s * (1.25F * s - 2.25F), near[1]);
    return plus_scaled(sum, -0.75F * s * t * t, near[2]);
}

//! Copies profiles from wherever they are to rows that lie end to end.
struct keep_step {
    const sample* const* from;
    int bins;
    sample* to;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const sample* const in = from[row];
        sample* const out = to + static_cast<size_t>(row) * bins;
        lanes.each(0, bins, [&](int k) { out[k] = in[k]; });
    }
};

//! Square tiles over an image. Those at its edges may be cut short.
struct tiling {
    int rows;
    int cols;
    int side;

    constexpr int tile_rows() const { return divide_up(rows, side); }
    constexpr int tile_cols() const { return divide_up(cols, side); }
};

struct tile_summary {
    double squared_power; //!< These two are sums over its pixels
    double power;
    float peak_power;
    int peak; //!< The brightest pixel's number within the tile
};

//! A row of tiles to a row.
struct summary_step {
    const sample* image;
    tiling tiles;
    tile_summary* summaries;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const int top = row * tiles.side;
        const int height = std::min(tiles.side, tiles.rows - top);
        lanes.each(0, tiles.tile_cols(), [&](int tile) {
            const int left = tile * tiles.side;
            const int width = std::min(tiles.side, tiles.cols - left);
            tile_summary found{};
            for (int r = 0; r < height; ++r) {
                const sample* const line =
                    image + static_cast<size_t>(top + r) * tiles.cols + left;
                for (int c = 0; c < width; ++c) {
                    const float power = power_of(line[c]);
                    found.power += power;
                    found.squared_power += static_cast<double>(power) * power;
                    if (power > found.peak_power) {
                        found.peak_power = power;
                        found.peak = r * tiles.side + c;
                    }
                }
            }
            summaries[row * tiles.tile_cols() + tile] = found;
        });
    }
};

//! The power of each pixel of some tiles, a tile to a row, and 0 beyond the image.
struct tile_power_step {
    const sample* image;
    tiling tiles;
    const int* chosen;
    float* powers;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const int top = chosen[row] / tiles.tile_cols() * tiles.side;
        const int left = chosen[row] % tiles.tile_cols() * tiles.side;
        const int area = tiles.side * tiles.side;
        lanes.each(0, area, [&](int n) {
            const int r = top + n / tiles.side;
            const int c = left + n % tiles.side;
            powers[static_cast<size_t>(row) * area + n] =
                r < tiles.rows && c < tiles.cols
                    ? power_of(image[static_cast<size_t>(r) * tiles.cols + c])
                    : 0;
        });
    }
};

struct placed_profile {
    const sample* bins;
    vec3 tx;
    vec3 rx;
    beam cone;
    double ref_range;
    double first;
    double bins_per_metre;
    double turns_per_metre;
    float weight;
};

//! Where in a profile an echo is, and what that is multiplied by.
struct echo_place {
    float bin;
    sample factor;
};

//! Also keeps the places of the first `placed` points.
struct echo_step {
    const placed_profile* profiles;
    int bins;
    const vec3* points;
    int count;
    float scale;
    sample* echoes;
    int placed;
    echo_place* places;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const placed_profile p = profiles[row];
        lanes.each(0, count, [&](int k) {
            const vec3 out = points[k] - p.tx;
            const vec3 back = points[k] - p.rx;
            const double range =
                (::sqrt(dot(out, out)) + ::sqrt(dot(back, back))) / 2 - p.ref_range;
            const echo_place place{
                static_cast<float>((range - p.first) * p.bins_per_metre),
                plus_scaled(
                    sample{ 0, 0 },
                    p.cone.depth(out) < 0 ? 0 : scale * p.weight,
                    float_phasor(static_cast<float>(wrap(range * p.turns_per_metre))))
            };
            echoes[static_cast<size_t>(row) * count + k] =
                product(place.factor, interpolated(p.bins, bins, place.bin));
            if (k < placed)
                places[static_cast<size_t>(row) * placed + k] = place;
        });
    }
};

//! The echoes at some pixels, each pulse's turn of phase, and the pixels that result.
struct turned_echoes {
    static constexpr int run = 32; //!< Pulses in a partial sum

    const sample* echoes;
    int pulses;
    int count;
    sample* turns;
    sample* partial_sums;
    sample* pixels;

    constexpr int runs() const { return divide_up(pulses, run); }

    SAR_PORTABLE sample echo(int pulse, int k) const
    {
        return echoes[static_cast<size_t>(pulse) * count + k];
    }

    //! How the sum of |pixel|^4 grows with an echo. A pulse is left out of its own pixel,
    //! or it would only agree with itself.
    SAR_PORTABLE sample pull(int pulse, int k, sample turn) const
    {
        const sample others = plus_scaled(pixels[k], -1, product(echo(pulse, k), turn));
        return plus_scaled(sample{ 0, 0 }, power_of(pixels[k]), conjugate(others));
    }
};

//! A run of pulses to a row.
struct partial_sum_step {
    turned_echoes of;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        sample* const sums = of.partial_sums + static_cast<size_t>(row) * of.count;
        lanes.each(0, of.count, [&](int k) { sums[k] = { 0, 0 }; });
        const int end = std::min((row + 1) * turned_echoes::run, of.pulses);
        for (int pulse = row * turned_echoes::run; pulse < end; ++pulse) {
            const sample turn = of.turns[pulse];
            lanes.each(0, of.count, [&](int k) {
                sums[k] = plus_scaled(sums[k], 1, product(of.echo(pulse, k), turn));
            });
        }
    }
};

//! Adds the partial sums to the image of the earlier pulses, if there is one.
struct pixel_step {
    static constexpr int run = 512;

    turned_echoes of;
    const sample* earlier;
    const size_t* numbers; //!< Of the pixels, in that image
    float scale;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        lanes.each(row * run, std::min((row + 1) * run, of.count), [&](int k) {
            sample sum{ 0, 0 };
            if (earlier != nullptr)
                sum = plus_scaled(sum, scale, earlier[numbers[k]]);
            for (int part = 0; part < of.runs(); ++part)
                sum = plus_scaled(
                    sum, 1, of.partial_sums[static_cast<size_t>(part) * of.count + k]);
            of.pixels[k] = sum;
        });
    }
};

//! Each pulse's echoes, weighted by their pulls. Turning that to the real axis sharpens
//! the pixels most.
struct pull_step {
    turned_echoes of;
    sample* pulls;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const sample turn = of.turns[row];
        const auto term = [&](int k) {
            return product(of.pull(row, k, turn), of.echo(row, k));
        };
        const sample sum{ lanes.sum(0, of.count, [&](int k) { return term(k).x; }),
                          lanes.sum(0, of.count, [&](int k) { return term(k).y; }) };
        if (lanes.is_first())
            pulls[row] = sum;
    }
};

//! Gives each pulse that turn, for its own pull and those within `reach` together.
struct turn_step {
    static constexpr int run = 512;

    turned_echoes of;
    const sample* pulls;
    int reach;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        lanes.each(row * run, std::min((row + 1) * run, of.pulses), [&](int pulse) {
            sample sum{ 0, 0 };
            for (int n = std::max(pulse - reach, 0); n <= pulse + reach && n < of.pulses;
                 ++n)
                sum = plus_scaled(
                    sum,
                    static_cast<float>(reach + 1 - std::max(n - pulse, pulse - n)),
                    pulls[n]);
            const float size = ::hypotf(sum.x, sum.y);
            if (size > 0)
                of.turns[pulse] = { sum.x / size, -sum.y / size };
        });
    }
};

//! How well each profile matches the pixels when it is read a little nearer or farther.
struct match_step {
    static constexpr int reach = 16; //!< Trials on each side of the present range
    static constexpr int trials = 2 * reach + 1;

    turned_echoes of;
    const placed_profile* profiles;
    int bins;
    int placed;
    const echo_place* places;
    double spacing; //!< Of the trials, in metres
    sample* matches;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const sample* const profile = profiles[row].bins;
        const auto step = static_cast<float>(spacing * profiles[row].bins_per_metre);
        const echo_place* const own = places + static_cast<size_t>(row) * placed;
        const sample turn = of.turns[row];
        lanes.each(0, trials, [&](int trial) {
            const float offset = step * static_cast<float>(trial - reach);
            sample sum{ 0, 0 };
            for (int k = 0; k < placed; ++k) {
                const sample value = interpolated(profile, bins, own[k].bin + offset);
                const sample factor = product(of.pull(row, k, turn), own[k].factor);
                sum = plus_scaled(sum, 1, product(factor, value));
            }
            matches[row * trials + trial] = sum;
        });
    }
};

} // namespace gr::sar::focusing

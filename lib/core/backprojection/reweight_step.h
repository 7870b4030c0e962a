// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/scene.h"
#include "core/lanes.h"

namespace gr::sar::bp {

/*!
 * \brief Takes a sum from units of one part's weights into units of the next part's.
 *
 * A weight must come out the same to the last bit when it is undone, as a tiny one scales
 * the whole pixel. So it is made of integers and products, which no compiler may fuse.
 */
struct reweight_step {
    static constexpr int cell_bits = 10; //!< Of the window's integral
    static constexpr int fraction_bits = 12;
    static constexpr int whole_integral = 1 << 24;

    struct knot {
        float first; //!< Of the dwell, as a share
        float last;
        float gain;
    };

    struct part {
        float start; //!< As a share
        float end;
        float scale; //!< From the integral over it to a weight
    };

    //! A largest tile. Where a part does not light it, its weights are 1.
    struct cell {
        int number;
        bool before;
        bool after;
    };

    sample* pixels;
    int rows;
    int cols;
    const cell* cells;
    const knot* knots;
    int knots_across;
    int knot_bits; //!< Knots are 2 to this power of pixels apart
    const int* integral;
    float shortest;
    part before;
    part after;

    template <class Lanes>
    SAR_STEP void operator()(int job, Lanes lanes) const
    {
        const cell own = cells[job];
        const int across = divide_up(cols, largest_tile);
        const int top = own.number / across * largest_tile;
        const int left = own.number % across * largest_tile;
        const int height = rows - top < largest_tile ? rows - top : largest_tile;
        lanes.each(0, height * largest_tile, [&](int n) {
            const int row = top + n / largest_tile;
            const int col = left + n % largest_tile;
            if (col >= cols)
                return;
            const knot lit = knot_at(row, col);
            const float first = within(lit.first, 0, 1);
            const float span = within(lit.last, first, 1) - first;
            const float per_share = last_place / (span + 1e-12F);
            const float gain = lit.gain * (span < shortest ? span / shortest : 1);
            const float ratio =
                (own.before ? weight(before, first, per_share, gain) : 1) /
                (own.after ? weight(after, first, per_share, gain) : 1);
            sample& pixel = pixels[static_cast<size_t>(row) * cols + col];
            pixel = { ratio * pixel.x, ratio * pixel.y };
        });
    }

private:
    static constexpr float last_place = (1 << (cell_bits + fraction_bits)) - 1;

    SAR_STEP static float within(float value, float low, float high)
    {
        return value < low ? low : value > high ? high : value;
    }

    SAR_STEP knot knot_at(int row, int col) const
    {
        const int mask = (1 << knot_bits) - 1;
        const float step = 1 / static_cast<float>(mask + 1);
        const auto blend = [](knot a, knot b, float past) {
            return knot{ a.first + past * (b.first - a.first),
                         a.last + past * (b.last - a.last),
                         a.gain + past * (b.gain - a.gain) };
        };
        const knot* above = knots + static_cast<size_t>(row >> knot_bits) * knots_across +
                            (col >> knot_bits);
        const knot* below = above + knots_across;
        const float right = step * static_cast<float>(col & mask);
        return blend(blend(above[0], above[1], right),
                     blend(below[0], below[1], right),
                     step * static_cast<float>(row & mask));
    }

    SAR_STEP int integral_to(float place) const
    {
        const auto whole = static_cast<int>(within(place, 0, last_place));
        const int low = integral[whole >> fraction_bits];
        const int rise = integral[(whole >> fraction_bits) + 1] - low;
        return low + (rise * (whole & ((1 << fraction_bits) - 1)) >> fraction_bits);
    }

    //! Never 0, which could not be undone.
    SAR_STEP float weight(part of, float first, float per_share, float gain) const
    {
        const int area = integral_to((of.end - first) * per_share) -
                         integral_to((of.start - first) * per_share);
        const float found = static_cast<float>(area) * of.scale * gain;
        return found > 1e-7F ? found : 1e-7F;
    }
};

} // namespace gr::sar::bp

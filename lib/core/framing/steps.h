// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/lanes.h"

#include <algorithm>

namespace gr::sar {

//! Scales pixels, in place or not, a run of them to a row. See core/lanes.h.
struct scale_step {
    static constexpr size_t run = 1 << 13;

    const sample* in;
    size_t count;
    float scale;
    sample* out;

    int rows() const { return static_cast<int>(divide_up(count, run)); }

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const sample* const from = in + row * run;
        sample* const to = out + row * run;
        lanes.each(
            0, static_cast<int>(std::min(size_t{ run }, count - row * run)), [&](int k) {
                to[k] = { scale * from[k].x, scale * from[k].y };
            });
    }
};

} // namespace gr::sar

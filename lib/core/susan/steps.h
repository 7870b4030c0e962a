// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/lanes.h"

namespace gr::sar::susan {

//! Counts the negative pixels of each row. See core/lanes.h.
struct negative_step {
    const float* pixels;
    int cols;
    int* counts;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const float* const own = pixels + static_cast<size_t>(row) * cols;
        const int count = lanes.sum(0, cols, [&](int k) { return own[k] < 0 ? 1 : 0; });
        if (lanes.is_first())
            counts[row] = count;
    }
};

} // namespace gr::sar::susan

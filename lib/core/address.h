// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/portable.h"

#include <gnuradio/sar/addressing.h>

namespace gr::sar {

//! What address() returns where there is no pixel to read.
constexpr int outside_image = -1;

//! Which of \p length pixels (1 to 2^30 - 1) stands for \p index, or outside_image.
SAR_PORTABLE int address(address_mode mode, int index, int length)
{
    if (index >= 0 && index < length)
        return index;
    switch (mode) {
    case address_mode::clamp_to_edge:
        return index < 0 ? 0 : length - 1;
    case address_mode::repeat:
        return floor_mod(index, length);
    case address_mode::mirror: {
        const int folded = floor_mod(index, 2 * length);
        return folded < length ? folded : 2 * length - 1 - folded;
    }
    default:
        return outside_image;
    }
}

} // namespace gr::sar

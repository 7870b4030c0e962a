// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/names.h>

#include <array>

namespace gr::sar {

//! What is read beyond the edge of an image, here a row 0 1 2 3.
enum class address_mode {
    fill,          //!< Nothing: a result that needs such a pixel is the fill value
    clamp,         //!< Zeros
    clamp_to_edge, //!< 0 0 | 0 1 2 3 | 3 3
    repeat,        //!< 2 3 | 0 1 2 3 | 0 1
    mirror         //!< 1 0 | 0 1 2 3 | 3 2
};

template <>
struct names<address_mode> {
    static constexpr auto what = "address mode";
    static constexpr std::array list{
        "fill", "clamp", "clamp_to_edge", "repeat", "mirror"
    };
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/names.h>

#include <array>
#include <cstdint>

namespace gr::sar {

//! When the backprojector emits, and which pulses an image holds.
enum class mode {
    aperture, //!< One image an aperture
    running,  //!< Also the image so far, every so many pulses
    sliding,  //!< Every so many pulses, the latest window of them: video SAR
    strip     //!< As running, on a grid that then scrolls to keep up with the platform
};

template <>
struct names<mode> {
    static constexpr auto what = "mode";
    static constexpr std::array list{ "aperture", "running", "sliding", "strip" };
};

struct framing {
    sar::mode mode = mode::aperture;
    int64_t every = 256;   //!< Pulses from one image to the next
    int64_t window = 1024; //!< Pulses in a sliding image; a multiple of `every`
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/radio_time.h"

#include <cmath>
#include <cstdint>
#include <optional>

namespace gr::sar {

//! Relates frames to seconds since the epoch, from the last jump in time onward.
struct radio_clock {
    double rate = 0; //!< 0 until it is known
    std::optional<int64_t> epoch;
    int64_t anchor_frame = 0;
    double anchor_time = 0;

    //! Whether a double holds this long a time to a small part of a sample.
    bool resolves(double seconds) const { return std::abs(seconds) * rate < 0x1p48; }

    double time_at(double frame) const
    {
        return anchor_time + (frame - static_cast<double>(anchor_frame)) / rate;
    }

    double frame_at(double time) const
    {
        return static_cast<double>(anchor_frame) + (time - anchor_time) * rate;
    }
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the readers and the recorder of captures all ask of a radio's settings.

#include "core/require.h"

#include <cmath>
#include <optional>

namespace gr::sar::io {

inline void check_channels(int64_t channels)
{
    require(channels >= 1 && channels <= 65536,
            "the number of channels must be from 1 to 65536, not {}",
            channels);
}

inline void check_sample_rate(std::optional<double> rate)
{
    if (rate && !(*rate > 0 && *rate <= 1e15))
        refuse("the sample rate must be a positive number of hertz, not {}", *rate);
}

inline void check_frequency(std::optional<double> frequency)
{
    if (frequency && !std::isfinite(*frequency))
        refuse("the frequency must be a number of hertz, not {}", *frequency);
}

//! Rates and frequencies pass for equal when they are as close as people type them.
inline bool nearly_equal(double a, double b)
{
    return std::abs(a - b) <= 1e-6 * std::abs(a);
}

} // namespace gr::sar::io

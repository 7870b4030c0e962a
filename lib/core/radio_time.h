// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <optional>

namespace gr::sar {

//! Unix time in two parts, as UHD keeps it: one double holds it to only 0.2 microseconds.
struct radio_time {
    int64_t seconds = 0;
    double fraction = 0;
};

//! What a radio says of the next frame and those after it.
struct radio_report {
    std::optional<radio_time> time;
    std::optional<double> rate;
    std::optional<double> carrier;
};

} // namespace gr::sar

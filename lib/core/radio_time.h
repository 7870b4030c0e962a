// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>

namespace gr::sar {

//! Unix time in two parts, as UHD keeps it: one double holds it to only 0.2 microseconds.
struct radio_time {
    int64_t seconds = 0;
    double fraction = 0;
};

} // namespace gr::sar

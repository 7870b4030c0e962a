// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/cphd/header.h"
#include <gnuradio/sar/cphd.h>
#include <gnuradio/sar/track.h>

namespace gr::sar::io::cphd {

//! Where each parameter starts in a vector's record, in bytes. All lie inside it.
struct parameter_layout {
    int64_t record_bytes = 0;
    int64_t tx_time = 0;
    int64_t tx_position = 0;
    int64_t rx_position = 0;
    int64_t reference_point = 0;
    int64_t band_low = 0;
    int64_t band_high = 0;
    int64_t earliest_echo = 0;
    int64_t latest_echo = 0;
    int64_t first_sample = 0;
    int64_t sample_step = 0;
    std::optional<int64_t> amplitude;
    std::optional<int64_t> has_signal;
};

//! Where a channel's arrays start in the file. Both lie inside their blocks.
struct channel_offsets {
    int64_t parameters;
    int64_t signal;
};

//! What gr-sar needs of the header and the XML.
struct metadata {
    cphd_info info;
    std::vector<channel_offsets> offsets; //!< In the order of info.channels
    parameter_layout layout;
    int64_t bytes_a_sample = 0;
    geodetic origin{};
};

metadata read_metadata(file_bytes& in);

} // namespace gr::sar::io::cphd

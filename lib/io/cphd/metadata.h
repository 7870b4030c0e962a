// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/cphd/header.h"
#include "io/cphd/lighting.h"
#include <gnuradio/sar/cphd.h>
#include <gnuradio/sar/pulse_batch.h>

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

    // The standard requires these too, but an image can be formed without them.
    std::optional<int64_t> tx_velocity;
    std::optional<int64_t> rx_velocity;
    std::optional<int64_t> rx_time;
    std::optional<int64_t> troposphere;
    std::optional<int64_t> doppler_scale;
    std::optional<int64_t> range_rate_linear;
    std::optional<int64_t> range_rate_quadratic;
};

//! Where a channel's arrays start in the file. Both lie inside their blocks.
struct channel_offsets {
    int64_t parameters;
    int64_t signal;
};

//! What gr-sar needs of the header and the XML, for reading one channel.
struct metadata {
    explicit metadata(const reference_surface& ground) : surface(ground) {}

    const cphd_channel& channel() const { return info.channels[chosen]; }

    int64_t vector_bytes(const cphd_channel& of) const
    {
        return of.samples * static_cast<int64_t>(encoding.bytes());
    }

    reference_surface surface;
    cphd_info info;
    parameter_layout layout;
    sample_encoding encoding;
    std::string area_warning;

    size_t chosen = 0; //!< The rest is of this channel
    channel_offsets offsets{};
    bool reference_point_moves = false;
    stated_lighting lighting;
    sar::attributes attributes;
};

//! With no \p channel it is the file's reference channel.
metadata read_metadata(file_bytes& in, const std::string& channel);

} // namespace gr::sar::io::cphd

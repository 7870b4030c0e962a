// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Compensated Phase History Data, versions 1.0 and 1.1.

#include "core/pulse_supply.h"
#include "io/file_bytes.h"
#include <gnuradio/sar/cphd.h>

#include <memory>

namespace gr::sar::io::cphd {

struct opened_channel {
    cphd_info info;
    size_t channel; //!< Among info.channels
    int64_t skipped_vectors;
    std::unique_ptr<pulse_supply> supply; //!< It holds one vector's samples at a time
};

//! Reads and checks everything but the samples. Refusals start with the file's name.
opened_channel open_channel(file_bytes in, const cphd_options& options);

} // namespace gr::sar::io::cphd

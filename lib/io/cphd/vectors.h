// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// From a channel's per-vector parameters to the pulses that were asked for.

#include "io/cphd/metadata.h"

namespace gr::sar::io::cphd {

//! What turns a stored vector into its pulse's samples.
struct stored_vector {
    int64_t number; //!< In the channel
    float scale;    //!< AmpSF
    //! Seconds by which the pulse's reference is later than the file's.
    double added_delay;
};

struct chosen_vectors {
    geometry described;
    std::vector<stored_vector> stored; //!< One for each pulse
    int64_t skipped = 0;
};

//! Refuses a choice that leaves none.
chosen_vectors choose_vectors(file_bytes& in,
                              const metadata& file,
                              size_t channel,
                              const cphd_options& options);

} // namespace gr::sar::io::cphd

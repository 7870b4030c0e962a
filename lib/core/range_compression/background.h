// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/work_queue.h"

#include <gnuradio/sar/range_compression.h>

namespace gr::sar {

//! Subtracts what every profile shares, such as the leak from transmitter to receiver.
class background
{
public:
    background(const range_options& options, work_queue& queue);

    //! Starts an aperture. \p empty_scene is null, or a profile in the queue's memory.
    void begin(const sample* empty_scene, int bins);

    void subtract(sample_rows profiles, int count);

private:
    work_queue& d_queue;
    background_estimate d_estimate;
    int64_t d_span;
    bool d_subtracts;
    int d_bins = 0;
    int64_t d_seen = 0;
    work_array<sample> d_mean;
};

} // namespace gr::sar

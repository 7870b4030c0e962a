// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/range_compression.h>

namespace gr::sar {

//! Subtracts what every profile shares, such as the leak from transmitter to receiver.
class background
{
public:
    explicit background(const range_options& options);

    //! Starts an aperture, with the profile of the empty scene if there is one.
    void begin(std::vector<complex> empty_scene);

    void subtract(complex* profile, size_t bins);

private:
    background_estimate d_estimate;
    int64_t d_span;
    int64_t d_seen = 0;
    std::vector<complex> d_mean;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/pulse_block.h"
#include "core/fft/batch_fft.h"

namespace gr::sar::bp::factorized {

//! What a few of a block's profiles really hold. A stated band may leave out its skirts.
struct spectrum_reading {
    double occupancy; //!< The band's share of the sample rate: at least the stated one
    double power;     //!< Of a sample
};

//! Brings some of a block's samples to the host, until its next call.
using sample_fetcher = std::function<const complex*(int first, int count)>;

class spectrum_meter
{
public:
    //! The band it finds leaves out at most this share of the power.
    explicit spectrum_meter(double leakage) : d_leakage(leakage) {}

    spectrum_reading read(const pulse_block& block, const sample_fetcher& fetch);

private:
    void set_length(int length);
    void add_segment(const complex* samples, std::vector<double>& powers);

    double d_leakage;
    std::vector<float> d_window;
    std::unique_ptr<batch_fft> d_fft;
};

} // namespace gr::sar::bp::factorized

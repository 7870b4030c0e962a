// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/pulse_block.h"
#include "core/fft/batch_fft.h"

#include <array>

namespace gr::sar::bp::factorized {

//! What a few of a block's profiles really hold. A stated band may leave out its skirts.
struct spectrum_reading {
    double occupancy; //!< The band's share of the sample rate: at least the stated one
    double power;     //!< Of a sample
};

//! Copies some of a block's samples to the host.
using sample_fetcher = std::function<void(int first, int count, complex* to)>;

class spectrum_meter
{
public:
    //! The band it finds leaves out at most this share of the power.
    spectrum_meter(double leakage, int threads) : d_leakage(leakage), d_threads(threads)
    {
    }

    spectrum_reading read(const pulse_block& block, const sample_fetcher& fetch);

private:
    //! One of the pulses that are read.
    struct profile {
        std::vector<complex> samples;
        std::unique_ptr<batch_fft> fft;
        std::vector<double> powers; //!< Of each harmonic, summed over its segments
        int segments = 0;
    };

    void set_length(int length);
    void measure(profile& pulse) const;

    double d_leakage;
    int d_threads;
    std::vector<float> d_window;
    std::array<profile, 4> d_profiles;
};

} // namespace gr::sar::bp::factorized

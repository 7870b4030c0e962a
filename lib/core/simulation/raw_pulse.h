// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/fft/batch_fft.h"
#include "core/simulation/scatterers.h"

namespace gr::sar {

//! Makes the noiseless raw samples of one pulse.
class raw_pulse_maker
{
public:
    explicit raw_pulse_maker(const simulated_radio& radio);

    //! \p raw gives the samples' times.
    std::vector<exact> operator()(std::vector<echo> echoes, const pulse& raw);

private:
    std::vector<exact> pulsed(std::vector<echo> echoes, const pulse& raw);
    std::vector<exact> beat(std::vector<echo> echoes, const pulse& raw) const;
    std::vector<exact> impulse(const std::vector<echo>& echoes, const pulse& raw) const;

    waveform d_sent;
    size_t d_samples;
    double d_loopback_delay;
    std::vector<complex> d_spectrum; //!< Of a pulsed transmission
    std::unique_ptr<batch_fft> d_fft;
};

} // namespace gr::sar

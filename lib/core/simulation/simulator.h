// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/pulse_supply.h"
#include <gnuradio/sar/simulation.h>

#include <random>

namespace gr::sar {

//! Exact echoes of point targets, as frequency samples or as unwindowed range profiles.
class simulator final : public pulse_supply
{
public:
    simulator(sar::geometry described, simulated_scene scene);

    void read(size_t n, complex* out) override;

private:
    std::complex<double> gaussian(double rms);

    simulated_scene d_scene;
    std::mt19937_64 d_random;
    std::normal_distribution<double> d_normal;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/pulse_supply.h"
#include "core/simulation/scatterers.h"

namespace gr::sar {

//! Exact echoes of point targets, as frequency samples or as unwindowed range profiles.
class simulator final : public pulse_supply
{
public:
    simulator(sar::geometry track, simulated_scene scene);

    void read(size_t n, complex* out) override;

private:
    scatterers d_scene;
};

} // namespace gr::sar

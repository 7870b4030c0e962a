// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/simulation/simulator.h"
#include "core/require.h"

namespace gr::sar {

simulator::simulator(sar::geometry track, simulated_scene scene)
    : d_geometry(std::move(track)), d_scene(std::move(scene))
{
    const sar::geometry& described = geometry();
    validate(described);
    require(described.collection.domain != domain::raw,
            "the simulator makes range profiles or frequency samples, not raw echoes; "
            "use raw_simulator_source");
    for (const pulse& p : described.pulses)
        require(
            described.collection.domain != domain::range ||
                (p.has_band() && std::abs(p.band_low + p.band_high - 2 * p.carrier) < 1),
            "pulse {}: simulating a range profile needs a bandwidth, "
            "centred on the carrier",
            p.index);
}

void simulator::simulate(size_t n, complex* out)
{
    const pulse& p = geometry().pulses[n];
    const collection& described = geometry().collection;
    for (const exact echo :
         sum_echoes(d_scene.echoes_of(p), p, described.domain, described.samples))
        *out++ = complex(echo + d_scene.noise());
}

} // namespace gr::sar

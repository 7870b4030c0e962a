// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/simulation/simulator.h"
#include "stream/supply_streamer.h"
#include <gnuradio/sar/simulator_source.h>

namespace gr::sar {

simulator_source::sptr
simulator_source::make(sar::geometry described, simulated_scene scene, int64_t laps)
{
    return gnuradio::make_block_sptr<supplied_source<simulator_source>>(
        "simulator_source",
        std::make_unique<simulator>(std::move(described), std::move(scene)),
        laps);
}

} // namespace gr::sar

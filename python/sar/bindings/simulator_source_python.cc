// SPDX-License-Identifier: GPL-3.0-or-later

#include "simulators.h"
#include <gnuradio/sar/simulator_source.h>

namespace gr::sar::bindings {

void bind_simulator_source(py::module& m)
{
    const auto make = [](simulated_scene scene,
                         int64_t laps,
                         const geometry& described,
                         const py::object& targets) {
        scene.targets = to_targets(targets);
        return simulator_source::make(described, std::move(scene), laps);
    };
    def_simulator(
        py::class_<simulator_source, source_block, simulator_source::sptr>(
            m,
            "simulator_source",
            "Simulates point targets (x, y, z[, amplitude]), clutter and noise."),
        +make,
        "geometry"_a,
        "targets"_a = py::list(),
        py::kw_only());
}

} // namespace gr::sar::bindings

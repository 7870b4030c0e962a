// SPDX-License-Identifier: GPL-3.0-or-later

#include "targets.h"
#include <gnuradio/sar/simulator_source.h>

namespace gr::sar::bindings {

void bind_simulator_source(py::module& m)
{
    const auto make = [](const geometry& described,
                         const py::object& targets,
                         int64_t clutter_count,
                         double clutter_size,
                         double clutter_amplitude,
                         double noise,
                         double beamwidth,
                         uint64_t seed,
                         int64_t laps) {
        return simulator_source::make(described,
                                      { to_targets(targets),
                                        clutter_count,
                                        clutter_size,
                                        clutter_amplitude,
                                        noise,
                                        beamwidth,
                                        seed },
                                      laps);
    };
    const simulated_scene usual;
    py::class_<simulator_source, source_block, simulator_source::sptr>(
        m,
        "simulator_source",
        "Simulates point targets (x, y, z[, amplitude]), clutter and noise.")
        .def(py::init(make),
             "geometry"_a,
             "targets"_a = py::list(),
             py::kw_only(),
             "clutter_count"_a = usual.clutter_count,
             "clutter_size"_a = usual.clutter_size,
             "clutter_amplitude"_a = usual.clutter_amplitude,
             "noise"_a = usual.noise,
             "beamwidth"_a = usual.beamwidth,
             "seed"_a = usual.seed,
             "laps"_a = 1);
}

} // namespace gr::sar::bindings

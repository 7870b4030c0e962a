// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/pulse_source.h>

namespace gr::sar::bindings {

void bind_pulse_source(py::module& m)
{
    const auto make = [](const dense<complex>& samples,
                         const geometry& described,
                         int64_t laps) {
        if (samples.ndim() > 1 &&
            samples.shape(samples.ndim() - 1) != described.collection.samples)
            throw py::value_error(
                "the samples must have one row a pulse, as long as the geometry says");
        return pulse_source::make(to_vector(samples), described, laps);
    };
    py::class_<pulse_source, source_block, pulse_source::sptr>(
        m,
        "pulse_source",
        "Streams an array of pulses, or a pulse_store, with their tags.")
        .def(py::init(make), "samples"_a, "geometry"_a, py::kw_only(), "laps"_a = 1)
        .def(py::init(py::overload_cast<const pulse_store::sptr&, int64_t>(
                 &pulse_source::make)),
             "store"_a,
             py::kw_only(),
             "laps"_a = 1);
}

} // namespace gr::sar::bindings

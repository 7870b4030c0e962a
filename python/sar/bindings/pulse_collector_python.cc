// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/pulse_collector.h>

namespace gr::sar::bindings {

void bind_pulse_collector(py::module& m)
{
    // A view, which keeps the pulse alive.
    const auto samples_of = [](const py::object& self) {
        const std::vector<complex>& samples = self.cast<const collected_pulse&>().samples;
        return dense<complex>(
            static_cast<py::ssize_t>(samples.size()), samples.data(), self);
    };
    py::class_<collected_pulse>(
        m, "collected_pulse", "A pulse that a pulse_collector kept.")
        .def_readonly("collection", &collected_pulse::collection)
        .def_readonly("pulse", &collected_pulse::pulse)
        .def_property_readonly("samples", samples_of)
        .def_readonly("stride", &collected_pulse::stride)
        .def_readonly("lost_before", &collected_pulse::lost_before);

    py::class_<pulse_collector, stream_block, pulse_collector::sptr>(
        m,
        "pulse_collector",
        "Keeps one pulse in `every`, or one in `interval` seconds if that is fewer, and "
        "holds the latest `keep` of those in memory.")
        .def(py::init(&pulse_collector::make),
             py::kw_only(),
             "keep"_a = 512,
             "every"_a = 1,
             "interval"_a = 0.0)
        .def("take_pulses",
             &pulse_collector::take_pulses,
             without_gil(),
             "Hands over the pulses it holds, oldest first.")
        .def("pulses", &pulse_collector::pulses, "How many have arrived, kept or not.")
        .def("dropped_pulses", &pulse_collector::dropped_pulses);
}

} // namespace gr::sar::bindings

// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/range_ingest.h>

namespace gr::sar::bindings {

void bind_range_ingest(py::module& m)
{
    const auto make = [](std::optional<geometry> plain,
                         window across_band,
                         window across_pulses,
                         double taylor_sidelobes,
                         double kaiser_beta,
                         int phase_sign,
                         backend where) {
        return range_ingest::make({ where,
                                    across_band,
                                    across_pulses,
                                    taylor_sidelobes,
                                    kaiser_beta,
                                    phase_sign },
                                  std::move(plain));
    };
    const range_options usual;
    py::class_<range_ingest, stream_block, range_ingest::sptr>(
        m,
        "range_ingest",
        "Turns range profiles or frequency samples into tagged range profiles.\n\n"
        "`geometry` describes a stream that has no tags.")
        .def(py::init(make),
             "geometry"_a = py::none(),
             py::kw_only(),
             "window"_a = usual.window,
             "aperture_window"_a = usual.aperture_window,
             "taylor_sidelobes"_a = usual.taylor_sidelobes,
             "kaiser_beta"_a = usual.kaiser_beta,
             "phase_sign"_a = usual.phase_sign,
             "backend"_a = usual.backend)
        .def("backend", &range_ingest::backend);
}

} // namespace gr::sar::bindings

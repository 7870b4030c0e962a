// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/backprojection.h>

namespace gr::sar::bindings {
namespace {

// What sar.backproject() calls. Returns the image, its factorization and any warnings.
py::tuple backproject(const dense<complex>& profiles,
                      const geometry& described,
                      const grid& pixels,
                      const backprojection_options& options,
                      const std::optional<dense<complex>>& initial)
{
    const auto bins = static_cast<size_t>(described.collection.samples);
    if (static_cast<size_t>(profiles.size()) != described.pulses.size() * bins ||
        (initial && static_cast<size_t>(initial->size()) != pixels.size()))
        throw py::value_error("the arrays do not match the geometry and the grid");

    std::vector<std::string> warnings;
    const auto engine = backprojection_engine::make(pixels, options, kept_in(warnings));
    if (initial)
        engine->assign(initial->data());
    for (size_t p = 0; p < described.pulses.size(); ++p) {
        check_signals();
        const py::gil_scoped_release others_may_run;
        engine->add(described.pulses[p], profiles.data() + p * bins, bins);
    }
    dense<complex> result({ pixels.rows(), pixels.cols() });
    {
        complex* out = result.mutable_data();
        const py::gil_scoped_release others_may_run;
        engine->read(0, pixels.size(), out);
    }
    return py::make_tuple(result, engine->factorization(), warnings);
}

} // namespace

void bind_backprojection(py::module& m)
{
    const backprojection_options usual;
    py::class_<backprojection_options>(m, "backprojection_options")
        .def(py::init<backend,
                      precision,
                      interpolation,
                      double,
                      double,
                      int,
                      int,
                      size_t,
                      method,
                      double,
                      size_t>(),
             py::kw_only(),
             "backend"_a = usual.backend,
             "precision"_a = usual.precision,
             "interpolation"_a = usual.interpolation,
             "oversampling"_a = usual.oversampling,
             "beamwidth"_a = usual.beamwidth,
             "block_pulses"_a = usual.block_pulses,
             "threads"_a = usual.threads,
             "device_memory"_a = usual.device_memory,
             "method"_a = usual.method,
             "error_goal"_a = usual.error_goal,
             "min_factorized_pixels"_a = usual.min_factorized_pixels);
    py::class_<factorization>(
        m, "factorization", "What the factorized method made of the pixel-pulse pairs.")
        .def_readonly("share", &factorization::share, "That was factorized, from 0 to 1.")
        .def_readonly("decimation",
                      &factorization::decimation,
                      "What the direct method needs, over what the kernels did.");
    m.def("_backproject", &backproject);
}

} // namespace gr::sar::bindings

// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/cphd_source.h>
#include <gnuradio/sar/cphd_store.h>

namespace gr::sar::bindings {

namespace {

//! The source and the store take the same, and tell the same.
template <class Class>
Class bind_channel(Class bound)
{
    using opened = typename Class::type;
    const auto make = [](const std::filesystem::path& path,
                         const std::optional<std::string>& channel,
                         std::optional<int> phase_sign,
                         int64_t first_vector,
                         std::optional<int64_t> end_vector,
                         int64_t stride,
                         std::optional<double> aperture_angle,
                         troposphere delay,
                         std::optional<vec3> center,
                         std::optional<std::array<double, 2>> center_llh,
                         cphd_illumination illumination) {
        return opened::make(path,
                            { channel.value_or(""),
                              phase_sign,
                              first_vector,
                              end_vector,
                              stride,
                              aperture_angle,
                              delay,
                              center,
                              center_llh,
                              illumination });
    };
    return bound
        .def(py::init(make),
             "path"_a,
             py::kw_only(),
             "channel"_a = py::none(),
             "phase_sign"_a = py::none(),
             "first_vector"_a = 0,
             "end_vector"_a = py::none(),
             "stride"_a = 1,
             "aperture_angle"_a = py::none(),
             "troposphere"_a = troposphere::automatic,
             "center"_a = py::none(),
             "center_llh"_a = py::none(),
             "illumination"_a = cphd_illumination::full)
        .def("info", &opened::info, "What the file says of itself.")
        .def("channel", &opened::channel, "The one that it reads.")
        .def("skipped_vectors",
             &opened::skipped_vectors,
             "How many of the chosen vectors are unusable.");
}

} // namespace

void bind_cphd_source(py::module& m)
{
    py::class_<cphd_channel>(m, "cphd_channel", "One channel of a CPHD file.")
        .def_readonly("id", &cphd_channel::id)
        .def_readonly("polarization", &cphd_channel::polarization)
        .def_readonly("vectors", &cphd_channel::vectors)
        .def_readonly("samples", &cphd_channel::samples, "In each vector.")
        .def_readonly("image_area",
                      &cphd_channel::image_area,
                      "Four corners, in metres east, north and up.")
        .def_readonly("footprint",
                      &cphd_channel::footprint,
                      "Those corners' latitude, longitude and WGS 84 height.");

    py::class_<cphd_info>(m, "cphd_info", "What a CPHD file says of itself.")
        .def_readonly("version", &cphd_info::version)
        .def_readonly("collector", &cphd_info::collector)
        .def_readonly("mode", &cphd_info::mode)
        .def_readonly("start_time", &cphd_info::start_time)
        .def_readonly("sample_format", &cphd_info::sample_format)
        .def_readonly("domain", &cphd_info::domain)
        .def_readonly("phase_sign", &cphd_info::phase_sign, "The file's SGN.")
        .def_readonly("reference_channel", &cphd_info::reference_channel)
        .def_readonly("channels", &cphd_info::channels);

    bind_channel(py::class_<cphd_source, source_block, cphd_source::sptr>(
        m,
        "cphd_source",
        "Streams one channel of a CPHD file, for range_ingest or an imager."));
    bind_channel(py::class_<cphd_store, pulse_store, cphd_store::sptr>(
                     m, "cphd_store", "One channel of a CPHD file, as a pulse_store."))
        .def("phase_sign", &cphd_store::phase_sign, "As it was given or judged.")
        .def("removes_troposphere", &cphd_store::removes_troposphere)
        .def(
            "warnings",
            [](const cphd_store& self, const std::vector<vec3>& corners) {
                return as_texts(self.warnings(corners));
            },
            "corners"_a = std::vector<vec3>(),
            "What to know before imaging the area with these corners, by default the "
            "image area.");
}

} // namespace gr::sar::bindings

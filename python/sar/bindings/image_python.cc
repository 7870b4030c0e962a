// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/image_file.h>
#include <gnuradio/sar/tags.h>

namespace gr::sar::bindings {
namespace {

image with_pixels(const dense<complex>& pixels, const image_info& info)
{
    if (pixels.ndim() != 2 || pixels.shape(0) != info.grid.rows() ||
        pixels.shape(1) != info.grid.cols())
        throw py::value_error("the pixels must have the shape of info.grid");
    return { info, to_vector(pixels) };
}

// A view, which keeps the image alive.
dense<complex> pixels_of(const py::object& self)
{
    const image& formed = self.cast<const image&>();
    const grid& pixels = formed.info.grid;
    if (formed.pixels.size() != pixels.size())
        throw py::value_error("info.grid no longer has the shape of the pixels");
    return dense<complex>({ pixels.rows(), pixels.cols() }, formed.pixels.data(), self);
}

} // namespace

void bind_image(py::module& m)
{
    py::class_<image_info>(
        m,
        "image_info",
        "All about an image but its pixels: the sar_image tag and the sidecar.")
        .def(py::init<>())
        .def_readwrite("grid", &image_info::grid)
        .def_readwrite("surface", &image_info::surface)
        .def_readwrite("carrier", &image_info::carrier)
        .def_readwrite("aperture_centre", &image_info::aperture_centre)
        .def_readwrite("frame", &image_info::frame)
        .def_readwrite("pulses", &image_info::pulses)
        .def_readwrite("dropped_pulses", &image_info::dropped_pulses)
        .def_readwrite("weight", &image_info::weight)
        .def_readwrite("complete", &image_info::complete)
        .def_readwrite("supersedes_last", &image_info::supersedes_last)
        .def_readwrite("backend", &image_info::backend)
        .def_readwrite("settings", &image_info::settings)
        .def("to_pmt", py::overload_cast<const image_info&>(&tags::to_pmt))
        .def_static("from_pmt", &tags::to_image_info, "value"_a);

    py::class_<image>(m, "image", "Complex pixels and their image_info.")
        .def(py::init(&with_pixels), "pixels"_a, "info"_a)
        .def_readwrite("info", &image::info)
        .def_property_readonly("pixels", &pixels_of);

    m.def(
        "save_image",
        [](const std::filesystem::path& path,
           const image& formed,
           double black,
           double white) {
            save_image(path, formed, { black, white });
        },
        "path"_a,
        "image"_a,
        "black"_a = stretch().black,
        "white"_a = stretch().white,
        without_gil(),
        "Writes NAME.npy with its sidecar, or NAME.png in dB between two percentiles.");
    m.def("load_image",
          &load_image,
          "path"_a,
          without_gil(),
          "Reads NAME.npy and its sidecar.");
    m.def(
        "load_image_info", &load_image_info, "path"_a, "Reads the sidecar of NAME.npy.");
}

} // namespace gr::sar::bindings

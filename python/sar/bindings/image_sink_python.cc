// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/image_sink.h>

namespace gr::sar::bindings {

void bind_image_sink(py::module& m)
{
    const auto make = [](const std::filesystem::path& path, double black, double white) {
        return image_sink::make(path, { black, white });
    };
    py::class_<image_sink, stream_block, image_sink::sptr>(
        m,
        "image_sink",
        "Saves images as NAME.npy with a sidecar, or as NAME.png in dB between two "
        "percentiles.")
        .def(py::init(make),
             "path"_a,
             py::kw_only(),
             "black"_a = stretch().black,
             "white"_a = stretch().white)
        .def("saved", &image_sink::saved, "How many images it has saved.");
}

} // namespace gr::sar::bindings

// SPDX-License-Identifier: GPL-3.0-or-later

#include "image_arguments.h"
#include <gnuradio/sar/image_source.h>

namespace gr::sar::bindings {

void bind_image_source(py::module& m)
{
    const auto make = [](const py::object& source,
                         std::optional<item_type> type,
                         int band,
                         const std::string& layer,
                         double subtract) {
        if (py::isinstance<py::str>(source) || py::hasattr(source, "__fspath__"))
            return image_source::make(
                source.cast<std::filesystem::path>(), type, { band, layer }, subtract);
        if (band != 1 || !layer.empty() || subtract != 0)
            throw py::value_error("band, layer and subtract are for a file");
        return image_source::make(py::isinstance<image>(source)
                                      ? source.cast<image>()
                                      : image_of_array(source, std::nullopt),
                                  type);
    };
    py::class_<image_source, stream_block, image_source::sptr>(
        m,
        "image_source",
        "Streams one image from a file, an array or a sar.image, as its own type unless "
        "`type` is given.\n\n"
        "`subtract` is taken from a file's real values before they are rounded to float.")
        .def(py::init(make),
             "source"_a,
             py::kw_only(),
             "type"_a = py::none(),
             "band"_a = 1,
             "layer"_a = "",
             "subtract"_a = 0.0)
        .def("info", &image_source::info, "The image_info that its tag holds.")
        .def("files", &image_source::files, "Every file that it reads.")
        .def("type", &image_source::type, "What it streams: 'complex' or 'float'.");
}

} // namespace gr::sar::bindings

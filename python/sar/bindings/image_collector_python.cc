// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/image_collector.h>

namespace gr::sar::bindings {

void bind_image_collector(py::module& m)
{
    py::class_<image_collector, stream_block, image_collector::sptr>(
        m, "image_collector", "Keeps the latest `keep` images (0: all) in memory.")
        .def(py::init(&image_collector::make),
             py::kw_only(),
             "keep"_a = 0,
             "reserve"_a = 0,
             "type"_a = item_type::complex64)
        .def("take_images",
             &image_collector::take_images,
             without_gil(),
             "Hands over the images it holds, oldest first.");
}

} // namespace gr::sar::bindings

// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/gotcha_source.h>

namespace gr::sar::bindings {

void bind_gotcha_source(py::module& m)
{
    const auto one_file = [](const std::filesystem::path& file, bool autofocus) {
        return gotcha_source::make({ file }, autofocus);
    };
    py::class_<gotcha_source, source_block, gotcha_source::sptr>(
        m,
        "gotcha_source",
        "Streams AFRL Gotcha .mat files, in the order given, as frequency samples.")
        .def(py::init(one_file), "files"_a, py::kw_only(), "autofocus"_a = false)
        .def(py::init(&gotcha_source::make),
             "files"_a,
             py::kw_only(),
             "autofocus"_a = false);
}

} // namespace gr::sar::bindings

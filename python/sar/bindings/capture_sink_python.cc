// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/capture_sink.h>

namespace gr::sar::bindings {

void bind_capture_sink(py::module& m)
{
    const auto make = [](const std::filesystem::path& path,
                         int channels,
                         std::optional<double> sample_rate,
                         std::optional<double> frequency,
                         const std::string& format) {
        return capture_sink::make(path, { channels, sample_rate, frequency, format });
    };
    py::class_<capture_sink, stream_block, capture_sink::sptr>(
        m, "capture_sink", "Records a radio's samples and times as SigMF.")
        .def(py::init(make),
             "path"_a,
             py::kw_only(),
             "channels"_a = recording_options().channels,
             "sample_rate"_a = py::none(),
             "frequency"_a = py::none(),
             "format"_a = recording_options().format)
        .def("frames", &capture_sink::frames, "Samples of each channel recorded so far.");
}

} // namespace gr::sar::bindings

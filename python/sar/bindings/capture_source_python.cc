// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/capture_source.h>

namespace gr::sar::bindings {

void bind_capture_source(py::module& m)
{
    const auto make = [](const std::filesystem::path& path,
                         const std::optional<std::string>& format,
                         std::optional<double> sample_rate,
                         std::optional<int> channels,
                         std::optional<double> frequency,
                         int64_t header_bytes,
                         std::optional<int64_t> chirp_samples,
                         bool real_time,
                         int64_t laps) {
        return capture_source::make(
            path,
            { format, sample_rate, channels, frequency, header_bytes, chirp_samples },
            real_time,
            laps);
    };
    py::class_<capture_source, stream_block, capture_source::sptr>(
        m,
        "capture_source",
        "Plays a SigMF recording, a WAV file or a raw file as a radio would deliver it.")
        .def(py::init(make),
             "path"_a,
             py::kw_only(),
             "format"_a = py::none(),
             "sample_rate"_a = py::none(),
             "channels"_a = py::none(),
             "frequency"_a = py::none(),
             "header_bytes"_a = 0,
             "chirp_samples"_a = py::none(),
             "real_time"_a = false,
             "laps"_a = 1)
        .def("files", &capture_source::files, "The paths that it reads.")
        .def("format", &capture_source::format, "A SigMF datatype, a DCA1000's, or wav.")
        .def("channels", &capture_source::channels)
        .def(
            "sample_rate", &capture_source::sample_rate, "Of one channel in Hz, or None.")
        .def("frequency", &capture_source::frequency, "The first, in Hz, or None.")
        .def("start_time", &capture_source::start_time, "In Unix seconds, or None.")
        .def("breaks", &capture_source::breaks, "How many breaks in time one lap has.")
        .def("frames", &capture_source::frames, "Samples of each channel in one lap.")
        .def("frames_sent", &capture_source::frames_sent, "So far, in all laps.");
}

} // namespace gr::sar::bindings

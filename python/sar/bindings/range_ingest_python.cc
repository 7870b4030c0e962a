// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/range_ingest.h>

namespace gr::sar::bindings {
namespace {

template <class T>
std::vector<T> row_or_none(const char* name, const std::optional<dense<T>>& values)
{
    if (!values)
        return {};
    if (values->ndim() != 1 || values->size() == 0)
        throw py::value_error(std::string(name) + " must be one row of numbers, or None");
    return to_vector(*values);
}

void bind_waveform(py::module& m)
{
    const auto make = [](waveform_kind kind,
                         double carrier,
                         double bandwidth,
                         double duration,
                         ramp direction,
                         const std::optional<dense<complex>>& replica,
                         double start_frequency,
                         double slope,
                         double sampling_start,
                         bool real,
                         double first_range,
                         double range_step) {
        waveform sent{ kind,
                       carrier,
                       bandwidth,
                       duration,
                       direction,
                       row_or_none("replica", replica),
                       start_frequency,
                       slope,
                       sampling_start,
                       real,
                       first_range,
                       range_step };
        validate(sent);
        return sent;
    };
    const waveform usual;
    py::class_<waveform>(
        m,
        "waveform",
        "What a radar sends, in SI units. Each kind takes its own keywords.\n\n"
        "pulsed: bandwidth, carrier, and a chirp's duration and ramp or a replica.\n"
        "fmcw: start_frequency, slope (negative if it falls), sampling_start, real.\n"
        "impulse: carrier, bandwidth, first_range, range_step.")
        .def(py::init(make),
             "kind"_a,
             py::kw_only(),
             "carrier"_a = usual.carrier,
             "bandwidth"_a = usual.bandwidth,
             "duration"_a = usual.duration,
             "ramp"_a = usual.ramp,
             "replica"_a = py::none(),
             "start_frequency"_a = usual.start_frequency,
             "slope"_a = usual.slope,
             "sampling_start"_a = usual.sampling_start,
             "real"_a = usual.real,
             "first_range"_a = usual.first_range,
             "range_step"_a = usual.range_step)
        .def_readonly("kind", &waveform::kind)
        .def_readonly("carrier", &waveform::carrier)
        .def_readonly("bandwidth", &waveform::bandwidth)
        .def_readonly("duration", &waveform::duration)
        .def_readonly("ramp", &waveform::ramp)
        .def_readonly("replica", &waveform::replica)
        .def_readonly("start_frequency", &waveform::start_frequency)
        .def_readonly("slope", &waveform::slope)
        .def_readonly("sampling_start", &waveform::sampling_start)
        .def_readonly("real", &waveform::real)
        .def_readonly("first_range", &waveform::first_range)
        .def_readonly("range_step", &waveform::range_step)
        .def("__repr__", [](const waveform& sent) {
            return py::str("<{} waveform>").format(sent.kind);
        });
}

} // namespace

void bind_range_ingest(py::module& m)
{
    bind_waveform(m);
    const auto make = [](std::optional<geometry> plain,
                         window across_band,
                         window across_pulses,
                         double taylor_sidelobes,
                         double kaiser_beta,
                         int phase_sign,
                         backend where,
                         std::optional<waveform> sent,
                         const std::optional<dense<complex>>& empty_scene,
                         background_estimate estimate,
                         int64_t background_pulses,
                         double range_bias,
                         double loopback_delay,
                         const std::optional<dense<double>>& range_corrections,
                         const std::optional<dense<double>>& phase_corrections,
                         std::optional<double> min_range,
                         std::optional<double> max_range,
                         double range_gain,
                         int64_t presum) {
        return range_ingest::make({ where,
                                    across_band,
                                    across_pulses,
                                    taylor_sidelobes,
                                    kaiser_beta,
                                    phase_sign,
                                    std::move(sent),
                                    row_or_none("background", empty_scene),
                                    estimate,
                                    background_pulses,
                                    range_bias,
                                    loopback_delay,
                                    row_or_none("range_corrections", range_corrections),
                                    row_or_none("phase_corrections", phase_corrections),
                                    min_range,
                                    max_range,
                                    range_gain,
                                    presum },
                                  std::move(plain));
    };
    const range_options usual;
    py::class_<range_ingest, stream_block, range_ingest::sptr>(
        m,
        "range_ingest",
        "Turns raw pulses, range profiles or frequency samples into tagged range "
        "profiles.\n\n"
        "`geometry` describes a stream that has no tags. Raw pulses need their "
        "`waveform`. Ranges are in metres, delays in seconds and phases in radians.")
        .def(py::init(make),
             "geometry"_a = py::none(),
             py::kw_only(),
             "window"_a = usual.window,
             "aperture_window"_a = usual.aperture_window,
             "taylor_sidelobes"_a = usual.taylor_sidelobes,
             "kaiser_beta"_a = usual.kaiser_beta,
             "phase_sign"_a = usual.phase_sign,
             "backend"_a = usual.backend,
             "waveform"_a = py::none(),
             "background"_a = py::none(),
             "background_estimate"_a = usual.background_estimate,
             "background_pulses"_a = usual.background_pulses,
             "range_bias"_a = usual.range_bias,
             "loopback_delay"_a = usual.loopback_delay,
             "range_corrections"_a = py::none(),
             "phase_corrections"_a = py::none(),
             "min_range"_a = py::none(),
             "max_range"_a = py::none(),
             "range_gain"_a = usual.range_gain,
             "presum"_a = usual.presum)
        .def("backend", &range_ingest::backend);
}

} // namespace gr::sar::bindings

// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/backend.h>

namespace {

// pybind11 would give no message at all for one that is not UTF-8.
void raise_with_text(std::exception_ptr thrown)
{
    using gr::sar::bindings::as_text;
    try {
        std::rethrow_exception(std::move(thrown));
    } catch (const py::builtin_exception&) {
        throw;
    } catch (const std::invalid_argument& error) {
        PyErr_SetObject(PyExc_ValueError, as_text(error.what()).ptr());
    } catch (const std::runtime_error& error) {
        PyErr_SetObject(PyExc_RuntimeError, as_text(error.what()).ptr());
    }
}

} // namespace

PYBIND11_MODULE(sar_python, m)
{
    using namespace gr::sar::bindings;
    // These register the base classes and the PMT type.
    py::module::import("gnuradio.gr");
    py::module::import("pmt");
    py::register_local_exception_translator(raise_with_text);

    m.attr("__version__") = SAR_VERSION;
    m.attr("speed_of_light") = gr::sar::speed_of_light;
    m.def("cuda_unavailable_reason",
          py::overload_cast<int>(&gr::sar::cuda_unavailable_reason),
          "device"_a = 0,
          "Why CUDA cannot be used on this GPU, or an empty string if it can.");
    m.def("_resolve", &gr::sar::resolve, without_gil());

    bind_names(m);
    bind_grid(m);
    bind_pulse(m);
    bind_image(m);
    bind_image_file(m);
    bind_image_rows(m);
    bind_device_array(m);
    bind_pulse_store(m);
    bind_backprojection(m);
    bind_stream_block(m);
    bind_backprojector(m);
    bind_gotcha_source(m);
    bind_image_collector(m);
    bind_image_sink(m);
    bind_pulse_source(m);
    bind_waveform(m);
    bind_range_ingest(m);
    bind_simulator_source(m);
    bind_capture_sink(m);
    bind_capture_source(m);
    bind_pulse_collector(m);
    bind_pulse_framer(m);
    bind_raw_simulator_source(m);
    bind_track(m);
    bind_track_tagger(m);
    bind_capture_reader(m);
    bind_imager(m);
    bind_autofocus(m);
    bind_image_source(m);
    bind_maps(m);
    bind_cphd_source(m);
    bind_susan(m);
    bind_susan_filter(m);
    bind_sampling(m);
    bind_resampling(m);
    bind_slc_resampler(m);
    bind_interferogram(m);
}

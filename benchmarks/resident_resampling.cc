// SPDX-License-Identifier: GPL-3.0-or-later

// Times the resampling kernel with the image and the positions already on the device.

#include "core/gpu/timing.h"
#include "core/resampling/cuda_kernels.h"
#include "core/resampling/cuda_scene.h"

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace gr::sar::resampling {
namespace {

namespace py = pybind11;

template <class Value>
using array = py::array_t<Value, py::array::c_style>;

template <class Value>
gpu::buffer<Value> on_device(const array<Value>& values, const gpu::stream& stream)
{
    gpu::buffer<Value> copy;
    stream.upload(copy, values.data(), values.size());
    return copy;
}

py::tuple time_kernel(const array<complex>& slc,
                      const array<double>& y,
                      const array<double>& x,
                      const resampling_options& options,
                      const std::vector<size_t>& probes,
                      int runs)
{
    image_info info;
    info.grid = grid({}, { 0, -1, 0 }, { 1, 0, 0 }, slc.shape(0), slc.shape(1));
    const plan planned(info, options);
    const gpu::stream stream;
    cuda_scene given;
    given.assign(planned, stream);
    const auto pixels = on_device(slc, stream);
    const auto rows = on_device(y, stream);
    const auto cols = on_device(x, stream);
    const gpu::buffer<complex> out(gpu::place::device, y.size());
    const rows_view input{ reinterpret_cast<parts<float>*>(pixels.data()),
                           { 0, info.grid.rows() },
                           info.grid.cols() };
    const strip_view strip{ rows.data(),
                            cols.data(),
                            reinterpret_cast<parts<float>*>(out.data()),
                            static_cast<int>(y.shape(0)),
                            static_cast<int>(y.shape(1)) };

    std::vector<double> seconds(runs);
    for (double& taken : seconds) {
        stream.zero(out.data(), out.size());
        taken = gpu::seconds_for(
            stream, [&] { launch_resample(given.get(), input, strip, stream.get()); });
    }
    array<complex> values(static_cast<py::ssize_t>(probes.size()));
    for (size_t i = 0; i < probes.size(); ++i)
        stream.copy(values.mutable_data() + i, out.data() + probes[i], 1);
    stream.synchronize();
    return py::make_tuple(seconds, values);
}

} // namespace
} // namespace gr::sar::resampling

PYBIND11_MODULE(resident_resampling, m)
{
    m.def("time_kernel",
          &gr::sar::resampling::time_kernel,
          "Returns each run's seconds, and the probed pixels.");
}

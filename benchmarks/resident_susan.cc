// SPDX-License-Identifier: GPL-3.0-or-later

// Times the SUSAN kernels on an image that is already on the device, as peers are timed.

#include "core/gpu/timing.h"
#include "core/susan/cuda_strip.h"

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace gr::sar::susan {
namespace {

namespace py = pybind11;

py::tuple time_kernels(const py::array_t<float, py::array::c_style>& pixels,
                       const susan_options& options,
                       int runs)
{
    const recipe how = recipe::of(item_type::float32, options);
    const auto rows = static_cast<int>(pixels.shape(0));
    const auto cols = static_cast<int>(pixels.shape(1));
    const susan_strip whole{ rows, cols, { 0, rows }, { 0, rows } };
    cuda_strip device;
    device.upload(how, whole, pixels.data());
    std::vector<double> seconds(runs);
    for (double& taken : seconds)
        taken = gpu::seconds_for(device.stream(), [&] { device.filter(how, whole); });
    py::array_t<float> result({ rows, cols });
    std::vector<corner> corners;
    device.read(how, whole, result.mutable_data(), corners);
    return py::make_tuple(seconds, result);
}

} // namespace
} // namespace gr::sar::susan

PYBIND11_MODULE(resident_susan, m)
{
    m.def("time_kernels",
          &gr::sar::susan::time_kernels,
          "Returns each run's seconds, and the result.");
}

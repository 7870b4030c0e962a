// SPDX-License-Identifier: GPL-3.0-or-later

// Times the CUDA kernels on pulses that are already on the device, as peers are timed.

#include "core/backprojection/cuda_image.h"

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace gr::sar::bp {
namespace {

namespace py = pybind11;

// Stages pulses as the CUDA back end does, but keeps each block for replay.
class resident_engine final : public staging_engine
{
public:
    resident_engine(const grid& pixels, const backprojection_options& wanted, int bins)
        : staging_engine(pixels, wanted, 256, {}),
          d_image(scene(), options(), gpu::place::device)
    {
        allow_pulses_of(bins);
    }

    //! Forms the image from nothing, and returns the seconds that the device took.
    double replay()
    {
        flush();
        d_image.assign(nullptr);
        const gpu::event start;
        const gpu::event stop;
        d_image.stream().record(start);
        for (const kept_block& each : d_blocks)
            d_image.add(each.block, each.pulses.data(), each.samples.data());
        d_image.stream().record(stop);
        stop.synchronize();
        return stop.seconds_since(start);
    }

    void read(size_t first, size_t count, complex* out) override
    {
        d_image.read(first, count, out);
    }
    void assign(const complex* pixels) override { d_image.assign(pixels); }
    double tiled_share() override { return d_image.tiled_share(); }
    sar::backend backend() const override { return backend::cuda; }

private:
    struct kept_block {
        pulse_block block;
        gpu::buffer<staged_pulse> pulses;
        gpu::buffer<float2> samples;
    };

    complex* open_block(size_t capacity) override
    {
        d_staged.resize(capacity);
        return reinterpret_cast<complex*>(d_staged.data());
    }

    void process(const pulse_block& block) override
    {
        if (block.filter->factor != 1)
            throw std::invalid_argument(
                "resident timing takes profiles that need no oversampling");
        kept_block& kept = d_blocks.emplace_back(kept_block{
            block,
            gpu::buffer<staged_pulse>(gpu::place::device, block.pulses.size()),
            gpu::buffer<float2>(gpu::place::device, block.coarse_samples) });
        d_image.stream().copy(
            kept.pulses.data(), block.pulses.data(), block.pulses.size());
        d_image.stream().copy(kept.samples.data(), d_staged.data(), block.coarse_samples);
        d_image.stream().synchronize();
    }

    std::vector<float2> d_staged;
    std::vector<kept_block> d_blocks;
    cuda_image d_image;
};

py::tuple time_kernels(const py::array_t<complex, py::array::c_style>& profiles,
                       const geometry& described,
                       const grid& pixels,
                       const backprojection_options& options,
                       const std::vector<size_t>& probes,
                       int runs)
{
    const auto bins = static_cast<int>(profiles.shape(1));
    resident_engine engine(pixels, options, bins);
    py::ssize_t row = 0;
    for (const pulse& each : described.pulses)
        engine.add(each, profiles.data(row++, 0), bins);
    std::vector<double> seconds(runs);
    for (double& taken : seconds)
        taken = engine.replay();
    py::array_t<complex> values(static_cast<py::ssize_t>(probes.size()));
    for (size_t i = 0; i < probes.size(); ++i)
        engine.read(probes[i], 1, values.mutable_data() + i);
    return py::make_tuple(seconds, values);
}

} // namespace
} // namespace gr::sar::bp

PYBIND11_MODULE(resident, m)
{
    m.def("time_kernels",
          &gr::sar::bp::time_kernels,
          "Returns each run's seconds, and the probed pixels.");
}

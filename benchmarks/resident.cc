// SPDX-License-Identifier: GPL-3.0-or-later

// Times the CUDA kernels on pulses that are already on the device, as peers are timed.

#include "core/backprojection/cuda_image.h"
#include "core/backprojection/staging.h"
#include "core/factorized/cuda.h"
#include "core/gpu/timing.h"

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
    resident_engine(const engine_context& context, int bins)
        : staging_engine(context, 256),
          d_image(scene(), options(), gpu::place::device, queue())
    {
        allow_pulses_of(bins);
        if (may_factorize())
            d_factorizer = std::make_unique<factorized::cuda_factorizer>(
                scene().view(), factorized_options(), warning_handler{});
    }

    //! Forms the image from nothing, and returns the seconds that the device took. They
    //! include any wait for the host's plans.
    double replay()
    {
        assign(nullptr);
        return gpu::seconds_for(d_image.stream(), [this] {
            for (const kept_block& each : d_blocks)
                add_kept(each);
        });
    }

    double tiled_share() override { return d_image.tiled_share(); }

private:
    struct kept_block {
        pulse_block block;
        work_array<staged_pulse> pulses;
        work_array<sample> samples;
        work_array<float> weights;
    };

    void add_kept(const kept_block& kept)
    {
        const auto* samples = reinterpret_cast<const float2*>(kept.samples.data());
        if (kept.block.factorized)
            d_factorizer->add(
                kept.block, kept.pulses.data(), samples, d_long_past, d_image);
        else
            d_image.add(kept.block, kept.pulses.data(), samples, kept.weights.data(), {});
    }

    sample* open_block(size_t capacity) override
    {
        return d_blocks.emplace_back().samples.reserve(queue(), capacity);
    }

    void process(const pulse_block& block) override
    {
        kept_block& kept = d_blocks.back();
        kept.block = block;
        kept.pulses.upload(queue(), block.pulses);
        kept.weights.upload(queue(), block.filter->weights);
        queue().wait();
    }

    factorized::factorizer* factorizer() const override { return d_factorizer.get(); }

    complex* present_sum() override
    {
        complex* pixels = d_image.merged();
        d_image.stream().synchronize();
        return pixels;
    }

    void replace_sum(const complex* pixels) override { d_image.assign(pixels); }

    std::vector<kept_block> d_blocks;
    gpu::event d_long_past;
    std::unique_ptr<factorized::cuda_factorizer> d_factorizer;
    cuda_image d_image;
};

py::tuple time_kernels(const py::array_t<complex, py::array::c_style>& profiles,
                       const geometry& described,
                       const grid& pixels,
                       backprojection_options options,
                       const std::vector<size_t>& probes,
                       int runs)
{
    const auto bins = static_cast<int>(profiles.shape(1));
    options.backend = backend::cuda;
    resident_engine engine({ pixels,
                             factorized::settled(pixels, options, {}),
                             work_queue::make(backend::cuda, 0, 0),
                             {} },
                           bins);
    py::ssize_t row = 0;
    for (const pulse& each : described.pulses)
        engine.add(each, profiles.data(row++, 0), bins);
    std::vector<double> seconds(runs);
    for (double& taken : seconds)
        taken = engine.replay();
    py::array_t<complex> values(static_cast<py::ssize_t>(probes.size()));
    for (size_t i = 0; i < probes.size(); ++i)
        engine.read(probes[i], 1, values.mutable_data() + i);
    return py::make_tuple(seconds, values, engine.factorization().decimation);
}

} // namespace
} // namespace gr::sar::bp

PYBIND11_MODULE(resident, m)
{
    m.def("time_kernels",
          &gr::sar::bp::time_kernels,
          "Returns each run's seconds, the probed pixels and the pulses' decimation.");
}

// SPDX-License-Identifier: GPL-3.0-or-later

// Times the CUDA kernels on pulses that are already on the device, as peers are timed.

#include "core/backprojection/cuda_image.h"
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
    resident_engine(const grid& pixels, const backprojection_options& wanted, int bins)
        : staging_engine(pixels, wanted, 256, {}),
          d_image(scene(), options(), gpu::place::device)
    {
        allow_pulses_of(bins);
        if (wanted.method == method::factorized)
            d_factorizer.emplace(scene().view(), wanted, warning_handler{});
    }

    //! Forms the image from nothing, and returns the seconds that the device took. They
    //! include any wait for the host's plans.
    double replay()
    {
        flush();
        d_image.assign(nullptr);
        if (d_factorizer)
            d_factorizer->restart();
        return gpu::seconds_for(d_image.stream(), [this] {
            for (const kept_block& each : d_blocks)
                add_kept(each);
        });
    }

    void read(size_t first, size_t count, complex* out) override
    {
        d_image.read(first, count, out);
    }
    void assign(const complex* pixels) override { d_image.assign(pixels); }
    double tiled_share() override { return d_image.tiled_share(); }
    sar::backend backend() const override { return backend::cuda; }
    sar::factorization factorization() const override
    {
        return d_factorizer ? d_factorizer->account() : sar::factorization{};
    }

private:
    struct kept_block {
        pulse_block block;
        gpu::buffer<staged_pulse> pulses;
        gpu::buffer<float2> samples;
        gpu::buffer<float> weights;
        std::vector<complex> host_samples; // The factorized method looks at a few
    };

    void add_kept(const kept_block& kept)
    {
        const staged_pulse* pulses = kept.pulses.data();
        const float2* samples = kept.samples.data();
        if (d_factorizer)
            d_factorizer->add(
                kept.block, kept.host_samples.data(), pulses, samples, d_image);
        else
            d_image.add(kept.block, pulses, samples, kept.weights.data());
    }

    complex* open_block(size_t capacity) override
    {
        d_staged.resize(capacity);
        return d_staged.data();
    }

    void process(const pulse_block& block) override
    {
        const std::vector<float>& weights = block.filter->weights;
        const gpu::stream& stream = d_image.stream();
        kept_block& kept = d_blocks.emplace_back();
        kept.block = block;
        stream.upload(kept.pulses, block.pulses.data(), block.pulses.size());
        stream.upload(kept.samples,
                      reinterpret_cast<const float2*>(d_staged.data()),
                      block.coarse_samples);
        stream.upload(kept.weights, weights.data(), weights.size());
        stream.synchronize();
        if (d_factorizer)
            kept.host_samples.swap(d_staged);
    }

    std::vector<complex> d_staged;
    std::vector<kept_block> d_blocks;
    std::optional<factorized::cuda_factorizer> d_factorizer;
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
    if (options.method == method::factorized)
        options = factorized::options_for(pixels, options, {});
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

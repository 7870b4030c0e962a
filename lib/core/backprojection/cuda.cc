// SPDX-License-Identifier: GPL-3.0-or-later

// The CUDA back end: moves blocks to the device while the one before is being added.

#include "core/factorized/cuda.h"
#include "core/backprojection/cuda_image.h"
#include "core/backprojection/engines.h"

#include <algorithm>
#include <future>

namespace gr::sar::bp {
namespace {

// An image in host memory crosses the bus twice a block, which longer blocks hide.
int default_block_pulses(gpu::place image)
{
    return image == gpu::place::device ? 256 : 1024;
}

template <class T>
struct mirrored {
    gpu::buffer<T> host{ gpu::place::pinned_host };
    gpu::buffer<T> device;

    void reserve(size_t count)
    {
        host.reserve(count);
        device.reserve(count);
    }

    void upload(size_t count, const gpu::stream& stream) const
    {
        stream.copy(device.data(), host.data(), count);
    }
};

// One block on its way to the kernels.
struct slot {
    mirrored<staged_pulse> pulses;
    mirrored<float2> samples;
    mirrored<float> weights;
    gpu::event uploaded; // After this the host may fill it again
    gpu::event consumed; // After this the device may
};

class cuda_engine final : public staging_engine
{
public:
    cuda_engine(const grid& pixels,
                const backprojection_options& wanted,
                const warning_handler& warn,
                gpu::place where)
        : staging_engine(pixels, wanted, default_block_pulses(where), warn),
          d_image(scene(), options(), where)
    {
        if (wanted.method == method::factorized)
            d_factorizer.emplace(scene().view(), wanted, warn);
        // Pinning memory is slow, so it is done before any pulse is waiting.
        for (slot& each : d_slots) {
            each.pulses.reserve(options().block_pulses);
            each.samples.reserve(block_capacity());
        }
    }

    void read(size_t first, size_t count, complex* out) override
    {
        finish();
        d_image.read(first, count, out);
        if (d_factorizer)
            d_factorizer->audit(first, count, out);
    }

    void assign(const complex* pixels) override
    {
        finish();
        d_image.assign(pixels);
        if (d_factorizer)
            d_factorizer->restart();
    }

    void move_to(const grid& pixels) override
    {
        finish();
        staging_engine::move_to(pixels);
        d_image.set_scene(scene());
        if (d_factorizer)
            d_factorizer->move_to(scene().view());
    }

    sar::factorization factorization() const override
    {
        wait_for_plan();
        return d_factorizer ? d_factorizer->account() : sar::factorization{};
    }

    double tiled_share() override
    {
        wait_for_plan();
        return d_image.tiled_share();
    }

    sar::backend backend() const override { return backend::cuda; }

private:
    void wait_for_plan() const
    {
        if (d_planning.valid())
            d_planning.wait();
    }

    // Also throws what the planning did.
    void collect_plan()
    {
        if (d_planning.valid())
            d_planning.get();
    }

    void finish()
    {
        flush();
        collect_plan();
    }

    complex* open_block(size_t capacity) override
    {
        slot& next = d_slots[d_current];
        next.uploaded.synchronize();
        next.samples.reserve(capacity);
        return reinterpret_cast<complex*>(next.samples.host.data());
    }

    void process(const pulse_block& block) override
    {
        collect_plan();
        slot& filled = d_slots[d_current];
        d_current = 1 - d_current;
        const oversampler& filter = *block.filter;
        filled.weights.reserve(filter.weights.size());
        std::copy(block.pulses.begin(), block.pulses.end(), filled.pulses.host.data());
        std::copy(
            filter.weights.begin(), filter.weights.end(), filled.weights.host.data());

        d_uploads.wait_for(filled.consumed);
        filled.pulses.upload(block.pulses.size(), d_uploads);
        filled.weights.upload(filter.weights.size(), d_uploads);
        filled.samples.upload(block.coarse_samples, d_uploads);
        d_uploads.record(filled.uploaded);

        d_image.stream().wait_for(filled.uploaded);
        // A plan takes milliseconds, in which the next block can be filled.
        if (d_factorizer)
            d_planning = std::async(std::launch::async, [this, block, &filled] {
                add_factorized(block, filled);
            });
        else
            add_directly(block, filled);
    }

    void add_factorized(const pulse_block& block, const slot& filled)
    {
        d_factorizer->add(block,
                          reinterpret_cast<complex*>(filled.samples.host.data()),
                          filled.pulses.device.data(),
                          filled.samples.device.data(),
                          d_image);
        d_image.stream().record(filled.consumed);
    }

    void add_directly(const pulse_block& block, const slot& filled)
    {
        d_image.add(block,
                    filled.pulses.device.data(),
                    filled.samples.device.data(),
                    filled.weights.device.data());
        d_image.stream().record(filled.consumed);
    }

    std::array<slot, 2> d_slots;
    int d_current = 0;
    std::optional<factorized::cuda_factorizer> d_factorizer;
    // Last, so that their streams finish before the buffers go.
    gpu::stream d_uploads;
    cuda_image d_image;
    std::future<void> d_planning; // And this before them
};

} // namespace

engine_ptr make_cuda(const grid& pixels,
                     const backprojection_options& options,
                     const warning_handler& warn)
{
    const gpu::place where = cuda_image::place_for(pixels, options);
    if (where != gpu::place::device && warn)
        warn("the image is larger than the GPU's memory, "
             "so it stays in host memory and is formed a tile at a time");
    return std::make_unique<cuda_engine>(pixels, options, warn, where);
}

} // namespace gr::sar::bp

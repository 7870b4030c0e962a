// SPDX-License-Identifier: GPL-3.0-or-later

// The CUDA back end. The queue gathers a block while the image's stream adds the one
// before.

#include "core/factorized/cuda.h"
#include "core/backprojection/cuda_image.h"
#include "core/backprojection/staging.h"
#include "core/gpu/cuda_queue.h"

#include <boost/asio/packaged_task.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <future>

namespace gr::sar::bp {
namespace {

// An image in host memory crosses the bus twice per block, which longer blocks hide.
int default_block_pulses(gpu::place image)
{
    return image == gpu::place::device ? 256 : 1024;
}

// One block on its way to the kernels.
struct slot {
    work_array<staged_pulse> pulses;
    work_array<sample> samples;
    work_array<float> weights;
    work_array<int> tiles;
    gpu::event filled;
    gpu::event consumed;

    const float2* profiles() const { return reinterpret_cast<float2*>(samples.data()); }
};

class cuda_engine final : public staging_engine
{
public:
    cuda_engine(const engine_context& context, gpu::place where)
        : staging_engine(context, default_block_pulses(where)),
          d_image(scene(), options(), where, queue())
    {
        if (may_factorize())
            d_factorizer = std::make_unique<factorized::cuda_factorizer>(
                scene().view(), factorized_options(), context.warn);
    }

    double tiled_share() override
    {
        settle();
        return d_image.tiled_share();
    }

private:
    void settle() const override
    {
        gpu::select(queue().device());
        if (d_planning.valid())
            d_planning.get();
    }

    factorized::factorizer* factorizer() const override { return d_factorizer.get(); }

    complex* present_sum() override
    {
        complex* pixels = d_image.merged();
        d_image.stream().record(d_summed);
        gpu::stream_of(queue()).wait_for(d_summed);
        return pixels;
    }

    void replace_sum(const complex* pixels) override { d_image.assign(pixels); }
    void scene_moved() override { d_image.set_scene(scene()); }

    sample* open_block(size_t capacity) override
    {
        slot& next = d_slots[d_current];
        gpu::stream_of(queue()).wait_for(next.consumed);
        next.pulses.reserve(queue(),
                            block_pulses()); // Growing later would stall the GPU.
        return next.samples.reserve(queue(), capacity);
    }

    void process(const pulse_block& block) override
    {
        slot& full = d_slots[d_current];
        d_current = (d_current + 1) % d_slots.size();
        full.pulses.upload(queue(), block.pulses);
        full.weights.upload(queue(), block.filter->weights);
        const std::optional<cuda_image::task_list> lit = send_lit_tiles(block, full);
        gpu::stream_of(queue()).record(full.filled);

        settle();
        d_image.stream().wait_for(full.filled);
        // A plan takes milliseconds, in which the next block can be filled.
        if (block.factorized)
            d_planning = boost::asio::post(
                d_planner, std::packaged_task<void()>([this, block, &full] {
                    add_factorized(block, full);
                }));
        else
            add_directly(block, full, lit);
    }

    std::optional<cuda_image::task_list> send_lit_tiles(const pulse_block& block,
                                                        slot& full)
    {
        if (!block.lit || block.factorized)
            return {};
        const tiling cut = d_image.tiling_for(block);
        const std::vector<int> tiles = block.lit->tiles(scene().view(), cut.side);
        full.tiles.reserve(queue(), scene().view().tiles(cut.side));
        return cuda_image::task_list{ cut,
                                      nullptr,
                                      static_cast<int>(tiles.size()),
                                      0,
                                      full.tiles.upload(queue(), tiles) };
    }

    void add_factorized(const pulse_block& block, const slot& full)
    {
        gpu::select(queue().device());
        d_factorizer->add(
            block, full.pulses.data(), full.profiles(), full.filled, d_image);
        d_image.stream().record(full.consumed);
    }

    void add_directly(const pulse_block& block,
                      const slot& full,
                      const std::optional<cuda_image::task_list>& lit)
    {
        d_image.add(block, full.pulses.data(), full.profiles(), full.weights.data(), lit);
        d_image.stream().record(full.consumed);
    }

    // One is being added, one planned and one filled.
    std::array<slot, 3> d_slots;
    size_t d_current = 0;
    gpu::event d_summed;
    std::unique_ptr<factorized::cuda_factorizer> d_factorizer;
    cuda_image d_image; // Its stream finishes before the buffers go
    mutable std::future<void> d_planning;
    // One thread for all blocks, as each new one would start its own OpenMP team. It
    // ends before the image goes.
    boost::asio::thread_pool d_planner{ may_factorize() ? 1U : 0U };
};

} // namespace

std::unique_ptr<accumulator> make_cuda(engine_context context)
{
    gpu::select(context.queue->device());
    gpu::place where = cuda_image::place_for(context.pixels, context.options);
    // The factorized method's own memory must not push the image off the GPU.
    if (where != gpu::place::device && context.options.method == method::automatic) {
        backprojection_options direct = context.options;
        direct.method = method::direct;
        if (cuda_image::place_for(context.pixels, direct) == gpu::place::device) {
            context.options = direct;
            where = gpu::place::device;
        }
    }
    if (where != gpu::place::device && context.warn)
        context.warn("the image is larger than the GPU's memory, "
                     "so it stays in host memory and is formed a tile at a time");
    return std::make_unique<cuda_engine>(context, where);
}

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later

// The CPU back end: threads share out the pulses to oversample, then the tiles.

#include "core/factorized/cpu.h"
#include "core/backprojection/cpu_kernels.h"
#include "core/backprojection/staging.h"
#include "core/host_memory.h"
#include "core/parallel.h"

#include <algorithm>
#include <atomic>

namespace gr::sar::bp {
namespace {

// In cycles for eight pixels, as on AVX2.
cost_model cpu_costs()
{
    const auto tiled = [](const tiling& cut, const tile_view& view) {
        // Lines that are less than a bin apart share their loads.
        const double step = view.bins_per_line();
        const double reading = step < 0.95 ? step : 5;
        return (cut.degree == exact_degree ? 30.0 : 8.0 + 2 * cut.degree + reading) +
               2000.0 / (cut.side * cut.side);
    };
    // Profiles can be read where they lie, so no window is too wide.
    return { 45, tiled, [](int /*side*/) { return 1 << 20; }, max_tile_side / 2 };
}

class cpu_engine final : public staging_engine
{
public:
    explicit cpu_engine(const engine_context& context) : staging_engine(context, 256)
    {
        if (may_factorize())
            d_factorizer = std::make_unique<factorized::cpu_factorizer>(
                scene().view(), factorized_options(), context.warn);
        pixels();
    }

    std::vector<complex> release_sum() override
    {
        sum();
        return std::exchange(d_sum, {});
    }

    double tiled_share() override
    {
        return static_cast<double>(d_tiled) /
               static_cast<double>(std::max<int64_t>(d_tiled + d_per_pixel, 1));
    }

private:
    complex* pixels()
    {
        if (d_sum.empty())
            d_sum = zero_pixels(pixel_count());
        return d_sum.data();
    }

    complex* present_sum() override { return pixels(); }

    void replace_sum(const complex* other) override
    {
        if (other)
            std::copy_n(other, pixel_count(), pixels());
        else
            std::fill(d_sum.begin(), d_sum.end(), complex());
    }

    factorized::factorizer* factorizer() const override { return d_factorizer.get(); }

    // It is not cleared, which would touch pages that short pulses never use.
    sample* open_block(size_t capacity) override
    {
        return d_coarse.reserve(queue(), capacity);
    }

    const sample* oversample(const pulse_block& block)
    {
        const oversampler& filter = *block.filter;
        if (filter.factor == 1)
            return d_coarse.data();
        d_fine.assign(block.fine_samples, {});
        sample* const fine = d_fine.data() - block.first_fine_sample();
        parallel_for(
            static_cast<int>(block.pulses.size()), options().threads, [&](int p) {
                const staged_pulse& pulse = block.pulses[p];
                oversample_simd(filter,
                                d_coarse.data() + pulse.coarse_offset,
                                pulse.bins,
                                fine + pulse.offset);
            });
        return fine;
    }

    void add_tile(const cpu_work& work, int tile_index)
    {
        const int64_t area = int64_t{ work.cut.side } * work.cut.side;
        const routed count = add_tile_simd(work, tile_index);
        d_tiled += count.tiled * area;
        d_per_pixel += count.per_pixel * area;
    }

    void process(const pulse_block& block) override
    {
        if (block.factorized)
            return d_factorizer->add(
                block, d_coarse.data(), d_costs, pixels(), [this](auto& work, int index) {
                    add_tile(work, index);
                });
        block.for_each_run(
            options().block_pulses,
            [this](const pulse_block& run, size_t /*first*/) { add_directly(run); });
    }

    void add_directly(const pulse_block& block)
    {
        const precision chosen = options().precision;
        const scene_view view = scene().view();
        const bool tiled = is_tiled(chosen) && view.points == nullptr;
        const cpu_work work{
            view,     tiled ? plan(view, block, d_costs) : no_tiling,
            &block,   reinterpret_cast<const complex*>(oversample(block)),
            pixels(), block.cubic,
            tiled
        };
        const std::vector<int> lit =
            block.lit ? block.lit->tiles(view, work.cut.side) : std::vector<int>();
        const int tiles =
            block.lit ? static_cast<int>(lit.size()) : view.tiles(work.cut.side);
        parallel_for(tiles, options().threads, [&](int n) {
            const int tile_index = block.lit ? lit[n] : n;
            if (is_tiled(chosen) || chosen == precision::mixed)
                add_tile(work, tile_index);
            else
                add_tile_scalar(work, tile_index, chosen);
        });
    }

    cost_model d_costs = cpu_costs();

    std::vector<complex> d_sum; // Empty once it has been released, which means zeros
    work_array<sample> d_coarse;
    std::vector<sample> d_fine;
    std::unique_ptr<factorized::cpu_factorizer> d_factorizer;
    std::atomic<int64_t> d_tiled = 0;
    std::atomic<int64_t> d_per_pixel = 0;
};

} // namespace

std::unique_ptr<accumulator> make_cpu(const engine_context& context)
{
    return std::make_unique<cpu_engine>(context);
}

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later

// The CPU back end: threads share out the pulses to oversample, then the tiles.

#include "core/factorized/cpu.h"
#include "core/backprojection/cpu_kernels.h"
#include "core/backprojection/engines.h"
#include "core/parallel.h"

#include <algorithm>
#include <atomic>

namespace gr::sar::bp {
namespace {

// In cycles for eight pixels, as on AVX2.
cost_model cpu_costs()
{
    const auto tiled = [](const tiling& cut, const tile_view& /*view*/) {
        return (cut.degree == exact_degree ? 30.0 : 18.0 + cut.degree) +
               2000.0 / (cut.side * cut.side);
    };
    // Profiles are read where they lie, so no window is too wide.
    return { 45, tiled, [](int /*side*/) { return 1 << 20; }, false, false };
}

class cpu_engine final : public staging_engine
{
public:
    cpu_engine(const grid& pixels,
               const backprojection_options& wanted,
               const warning_handler& warn)
        : staging_engine(pixels, wanted, 256, warn), d_sum(pixels.size())
    {
        if (wanted.method == method::factorized)
            d_factorizer.emplace(scene().view(), wanted, warn);
    }

    void read(size_t first, size_t count, complex* out) override
    {
        flush();
        std::copy_n(d_sum.data() + first, count, out);
        if (d_factorizer)
            d_factorizer->audit(first, count, out);
    }

    void assign(const complex* pixels) override
    {
        flush();
        if (pixels)
            std::copy_n(pixels, d_sum.size(), d_sum.begin());
        else
            std::fill(d_sum.begin(), d_sum.end(), complex());
        if (d_factorizer)
            d_factorizer->restart();
    }

    void move_to(const grid& pixels) override
    {
        staging_engine::move_to(pixels);
        if (d_factorizer)
            d_factorizer->move_to(scene().view());
    }

    sar::factorization factorization() const override
    {
        return d_factorizer ? d_factorizer->account() : sar::factorization{};
    }

    double tiled_share() override
    {
        return static_cast<double>(d_tiled) /
               static_cast<double>(std::max<int64_t>(d_tiled + d_per_pixel, 1));
    }

    sar::backend backend() const override { return backend::cpu; }

private:
    complex* open_block(size_t capacity) override
    {
        if (capacity > d_capacity) {
            // Not a vector, which would touch pages that short pulses never use.
            // NOLINTNEXTLINE(modernize-make-unique): and so would that
            d_coarse.reset(new parts<float>[capacity]);
            d_capacity = capacity;
        }
        return reinterpret_cast<complex*>(d_coarse.get());
    }

    const parts<float>* oversample(const pulse_block& block)
    {
        const oversampler& filter = *block.filter;
        if (filter.factor == 1)
            return d_coarse.get();
        d_fine.assign(block.fine_samples, {});
        parallel_for(
            static_cast<int>(block.pulses.size()), options().threads, [&](int p) {
                const staged_pulse& pulse = block.pulses[p];
                oversample_simd(filter,
                                &d_coarse[pulse.coarse_offset],
                                pulse.bins,
                                &d_fine[pulse.offset]);
            });
        return d_fine.data();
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
        if (d_factorizer)
            return d_factorizer->add(
                block,
                d_coarse.get(),
                d_costs,
                d_sum.data(),
                [this](auto& work, int index) { add_tile(work, index); });
        const precision chosen = options().precision;
        const scene_view view = scene().view();
        const bool tiled = chosen == precision::automatic && view.points == nullptr;
        const cpu_work work{
            view,         tiled ? plan(view, block, d_costs) : no_tiling,
            &block,       reinterpret_cast<const complex*>(oversample(block)),
            d_sum.data(), options().interpolation == interpolation::cubic,
            tiled
        };
        parallel_for(view.tiles(work.cut.side), options().threads, [&](int tile_index) {
            if (chosen == precision::automatic || chosen == precision::mixed)
                add_tile(work, tile_index);
            else
                add_tile_scalar(work, tile_index, chosen);
        });
    }

    cost_model d_costs = cpu_costs();
    std::vector<complex> d_sum;
    std::unique_ptr<parts<float>[]> d_coarse;
    size_t d_capacity = 0;
    std::vector<parts<float>> d_fine;
    std::optional<factorized::cpu_factorizer> d_factorizer;
    std::atomic<int64_t> d_tiled = 0;
    std::atomic<int64_t> d_per_pixel = 0;
};

} // namespace

engine_ptr make_cpu(const grid& pixels,
                    const backprojection_options& options,
                    const warning_handler& warn)
{
    return std::make_unique<cpu_engine>(pixels, options, warn);
}

} // namespace gr::sar::bp

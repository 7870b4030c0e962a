// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/plan.h"

#include <limits>

namespace gr::sar::bp {
namespace {

struct estimate {
    double cost = 0;
    bool all_tiled = true;
};

std::array<int, 2>
probe_pixel(const scene_view& scene, const pulse_block& block, double down, double across)
{
    if (!block.lit)
        return { static_cast<int>(down * scene.rows),
                 static_cast<int>(across * scene.cols) };
    const std::vector<int>& cells = block.lit->listed;
    const double place = (3 * down + across) / 4 * static_cast<double>(cells.size());
    const int cell = cells[static_cast<size_t>(place)];
    const int cells_across = block.lit->map->across();
    return { cell / cells_across * max_tile_side, cell % cells_across * max_tile_side };
}

estimate estimate_cost(const scene_view& scene,
                       const pulse_block& block,
                       const cost_model& costs,
                       const tiling& cut)
{
    constexpr std::array places{ 0.06, 0.35, 0.65, 0.94 };
    estimate total;
    bool use_last_pulse = false;
    for (const double down : places) {
        use_last_pulse = !use_last_pulse;
        for (const double across : places) {
            const auto [row, col] = probe_pixel(scene, block, down, across);
            const tile sample =
                tile::at(scene,
                         cut,
                         row / cut.side * scene.tiles_across(cut.side) + col / cut.side,
                         block.typical());
            use_last_pulse = !use_last_pulse;
            const staged_pulse& pulse =
                use_last_pulse ? block.pulses.back() : block.pulses.front();
            tile_view view{};
            const route taken = examine(sample, cut, pulse, view);
            if (taken == route::tiled)
                total.cost += costs.tiled(cut, view);
            else if (taken == route::per_pixel)
                total.cost += costs.per_pixel;
            total.all_tiled &= taken == route::tiled;
        }
    }
    return total;
}

} // namespace

tiling plan(const scene_view& scene,
            const pulse_block& block,
            const cost_model& costs,
            int max_side)
{
    tiling best{};
    double lowest = std::numeric_limits<double>::infinity();
    // Whether the remaining shapes can only cost more.
    const auto settles = [&](tile_shape shape) {
        const auto [side, degree] = shape;
        if (side > max_side || (scene.relief && degree != exact_degree) ||
            (degree == shared_curve_degree && side < costs.smallest_shared_side))
            return false;
        bool settled = true;
        for (const bool runs_down : { false, true }) {
            // The separable kernel stages four windows at once, at half the bytes.
            const int max_bins =
                costs.max_bins(side) / (degree == separable_degree ? 2 : 1);
            const tiling cut{ side, degree, runs_down, max_bins, costs.tolerance };
            const estimate found = estimate_cost(scene, block, costs, cut);
            if (found.cost < lowest) {
                lowest = found.cost;
                best = cut;
            }
            settled &= found.all_tiled;
        }
        return settled;
    };
    // The separable kernel has no weights for a dwell.
    if (costs.can_separate && !block.lit && settles({ max_tile_side, separable_degree }))
        return best;
    for (const tile_shape shape : tile_shapes)
        if (settles(shape))
            break;
    return best;
}

} // namespace gr::sar::bp

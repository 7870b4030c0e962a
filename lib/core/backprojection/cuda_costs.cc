// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/cuda_costs.h"
#include "core/backprojection/cuda_kernels.h"

#include <algorithm>

namespace gr::sar::bp {
namespace {

// Shared memory serves eight 16-byte loads at once, if no two differing ones share a
// bank. Returns the passes that eight neighbouring runs need, `step` bins apart.
double bank_passes(double step, int lanes = 8)
{
    if (step <= 1)
        return 1;
    constexpr std::array starts{ 0.125, 0.375, 0.625, 0.875 };
    double passes = 0;
    for (const double start : starts) {
        std::array<int, 8> loads{};
        for (int lane = 0; lane < lanes; ++lane)
            ++loads[static_cast<int>(start + lane * step) % lanes];
        passes += *std::max_element(loads.begin(), loads.end());
    }
    return passes / starts.size();
}

} // namespace

cost_model cuda_costs(interpolation kind, precision fallback_precision)
{
    const int slots_per_bin = kind == interpolation::cubic ? 2 : 1;
    const auto tiled = [=](const tiling& cut, const tile_view& view) {
        const double step = view.bins_per_line();
        if (cut.degree == separable_degree) // Four lines at a time share four banks.
            return std::max(11.0, 8 * bank_passes(step, 4)) + 2 +
                   48.0 * view.reach / (cut.side * cut.side);
        const double loading = 16 * slots_per_bin * bank_passes(step);
        const double arithmetic =
            (cut.degree == exact_degree ? 32 : 12 + 2 * cut.degree) +
            7 * (slots_per_bin - 1);
        const double setup_cost = 160.0 / cut.side;
        const double staging =
            48.0 * slots_per_bin * 2 * view.reach / (cut.side * cut.side);
        // Loads and arithmetic overlap, though not perfectly.
        return std::max(loading, arithmetic) + 0.2 * std::min(loading, arithmetic) +
               setup_cost + staging;
    };
    return { (fallback_precision == precision::float_float ? 120.0 : 70.0) +
                 25 * (slots_per_bin - 1),
             tiled,
             [=](int side) { return stage_slots(side) / slots_per_bin; },
             max_tile_side };
}

} // namespace gr::sar::bp

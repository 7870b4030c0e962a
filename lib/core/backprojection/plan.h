// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/pulse_block.h"
#include "core/backprojection/tile.h"

#include <array>
#include <functional>
#include <utility>

namespace gr::sar::bp {

//! Whether a precision uses the tiled kernels.
constexpr bool is_tiled(precision chosen)
{
    return chosen == precision::automatic || chosen == precision::fast;
}

struct tile_shape {
    int side;
    int degree;
};

//! The tiled kernels that exist, cheapest first.
constexpr std::array<tile_shape, 7> tile_shapes{ { { 64, shared_curve_degree },
                                                   { 64, 2 },
                                                   { 64, 3 },
                                                   { 32, shared_curve_degree },
                                                   { 32, 3 },
                                                   { 32, exact_degree },
                                                   { 16, exact_degree } } };

//! How the image is cut up where the per-pixel kernel does everything.
constexpr tiling no_tiling{ min_tile_side, exact_degree, false, 0 };

//! Calls \p use with the side and degree of \p cut as compile-time constants.
template <size_t Index = 0, class Use>
void with_shape(const tiling& cut, Use use)
{
    if constexpr (Index < tile_shapes.size()) {
        constexpr tile_shape shape = tile_shapes[Index];
        if (cut.side == shape.side && cut.degree == shape.degree)
            use(std::integral_constant<int, shape.side>(),
                std::integral_constant<int, shape.degree>());
        else
            with_shape<Index + 1>(cut, use);
    }
}

//! What a back end pays for a pixel and a pulse, in any one unit.
struct cost_model {
    double per_pixel;
    std::function<double(const tiling&, const tile_view&)> tiled;
    std::function<int(int side)> max_bins;
    int smallest_shared_side; //!< Of the tiles that may share a curve
    bool can_separate = false;
    double tolerance = tiled_tolerance;
};

/*!
 * \brief The tiling that looks cheapest on a few of the block's tiles and pulses.
 *
 * This decides only speed. Accuracy is examine()'s business, for every tile and pulse.
 */
tiling plan(const scene_view& scene,
            const pulse_block& block,
            const cost_model& costs,
            int max_side = max_tile_side);

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/scene.h"
#include "core/vectors.h"

#include <algorithm>
#include <limits>

namespace gr::sar::bp {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct box {
    vec3 low{ infinity, infinity, infinity };
    vec3 high{ -infinity, -infinity, -infinity };

    void include(vec3 p)
    {
        low = smallest(low, p);
        high = greatest(high, p);
    }
};

box bounds_of(const grid& pixels)
{
    // A plane's extremes are at its corners.
    const bool flat = pixels.surface() == surface::plane;
    const int row_stride = flat ? std::max(pixels.rows() - 1, 1) : 1;
    const int col_stride = flat ? std::max(pixels.cols() - 1, 1) : 1;
    box bounds;
    for (int row = 0; row < pixels.rows(); row += row_stride)
        for (int col = 0; col < pixels.cols(); col += col_stride)
            bounds.include(pixels.position(row, col));
    return bounds;
}

} // namespace

scene::scene(const grid& pixels) : d_grid(pixels)
{
    const box bounds = bounds_of(pixels);
    d_centre = 0.5 * (bounds.low + bounds.high);
    d_half_extent = 0.5 * (bounds.high - bounds.low);
    // Tiles overhang the grid, and stage a little more than their pixels reach.
    d_margin = largest_tile * (length(pixels.row_step()) + length(pixels.col_step()));
    if (pixels.heights()) {
        find_cell_heights();
        d_margin += 2 * d_half_extent.z;
    }
}

void scene::find_cell_heights()
{
    const scene_view shape = view();
    const int across = shape.tiles_across(smallest_tile);
    d_cell_heights.assign(shape.tiles(smallest_tile), { infinity, -infinity });
    const double* height = d_grid.heights();
    for (int row = 0; row < shape.rows; ++row) {
        for (int col = 0; col < shape.cols; ++col, ++height) {
            interval& cell =
                d_cell_heights[row / smallest_tile * across + col / smallest_tile];
            cell = { std::min(cell.low, *height), std::max(cell.high, *height) };
        }
    }
}

scene_view scene::view() const
{
    return { d_centre,          d_grid.origin() - d_centre,
             d_grid.row_step(), d_grid.col_step(),
             d_grid.rows(),     d_grid.cols(),
             d_grid.heights(),  d_cell_heights.data(),
             d_grid.points() };
}

interval scene::distances_from(vec3 antenna) const
{
    const vec3 away = magnitudes(antenna);
    const vec3 outside = greatest(away - d_half_extent, {});
    return { length(outside) - d_margin, length(away + d_half_extent) + d_margin };
}

} // namespace gr::sar::bp

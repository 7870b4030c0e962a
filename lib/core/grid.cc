// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/checks.h"
#include "core/height_field.h"
#include "core/require.h"
#include <gnuradio/sar/grid.h>

#include <algorithm>

namespace gr::sar {

grid::grid(vec3 origin,
           vec3 row_step,
           vec3 col_step,
           int64_t rows,
           int64_t cols,
           std::vector<double> heights)
    : d_origin(origin), d_row_step(row_step), d_col_step(col_step)
{
    set_shape(rows, cols);
    require(is_finite(origin) && is_finite(row_step) && is_finite(col_step),
            "the grid's origin and steps must be finite");
    // Doubles are a tenth of a metre apart there, and farther on their squares overflow.
    require(std::max({ length(origin), length(row_step), length(col_step) }) <= 1e15,
            "the grid's origin or a step is over the limit of 1e15 m; check its centre");
    if (heights.empty())
        return;
    require(heights.size() == size(),
            "the height map has {} values, but the grid has {} pixels",
            heights.size(),
            size());
    for (size_t i = 0; i < heights.size(); ++i)
        require(std::isfinite(heights[i]),
                "the height at row {}, column {} is not finite; fill the map's voids",
                i / cols,
                i % cols);
    d_heights = std::make_shared<const height_field>(std::move(heights), d_rows, d_cols);
}

grid::grid(const grid& plane, std::shared_ptr<const height_field> heights)
    : grid(plane.plane())
{
    d_heights = std::move(heights);
}

grid::grid(std::vector<vec3> points, int64_t rows, int64_t cols)
{
    set_shape(rows, cols);
    require(points.size() == size(),
            "there are {} points, but the grid has {} pixels",
            points.size(),
            size());
    for (size_t i = 0; i < points.size(); ++i)
        require(is_finite(points[i]),
                "the point at row {}, column {} is not finite",
                i / cols,
                i % cols);
    d_points = std::make_shared<const std::vector<vec3>>(std::move(points));
}

grid grid::north_up(vec3 center, double spacing, int64_t rows, int64_t cols)
{
    require_positive("the pixel spacing", spacing);
    require(spacing >= 1e-6 && spacing <= 1e9,
            "the pixel spacing must be from 1e-6 to 1e9 m, not {:g}",
            spacing);
    const vec3 south{ 0, -spacing, 0 };
    const vec3 east{ spacing, 0, 0 };
    const int64_t row = rows / 2;
    const int64_t col = cols / 2;
    const vec3 origin =
        center - static_cast<double>(row) * south - static_cast<double>(col) * east;
    return { origin, south, east, rows, cols };
}

void grid::set_shape(int64_t rows, int64_t cols)
{
    validate_shape(rows, cols);
    d_rows = static_cast<int>(rows);
    d_cols = static_cast<int>(cols);
}

surface grid::surface() const
{
    if (d_points)
        return surface::points;
    return d_heights ? surface::heights : surface::plane;
}

const double* grid::heights() const { return d_heights ? d_heights->table() : nullptr; }

vec3 grid::position(int row, int col) const
{
    if (d_points)
        return (*d_points)[static_cast<size_t>(row) * d_cols + col];
    const vec3 lift{ 0, 0, d_heights ? d_heights->at(row, col) : 0 };
    return d_origin + row * d_row_step + col * d_col_step + lift;
}

grid grid::with_layout(std::shared_ptr<const map_layout> layout) const
{
    grid laid = *this;
    laid.d_layout = std::move(layout);
    return laid;
}

grid grid::plane() const { return { d_origin, d_row_step, d_col_step, d_rows, d_cols }; }

} // namespace gr::sar

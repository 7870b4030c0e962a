// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/gdal/geotransform.h"

#include <algorithm>

namespace gr::sar::io::gdal {
namespace {

//! A north-up lattice comes back through a turned grid with rounding errors, and a GIS
//! takes the least of those for a turn.
geotransform without_rounding(geotransform t)
{
    if (std::abs(t[2]) > 1e-11 * std::abs(t[1]) ||
        std::abs(t[4]) > 1e-11 * std::abs(t[5]))
        return t;
    t[2] = t[4] = 0;
    for (const auto& [corner, step] :
         { std::pair(t.data(), &t[1]), std::pair(&t[3], &t[5]) }) {
        if (const double round = std::round(*step * 1e6) / 1e6;
            std::abs(round / *step - 1) < 1e-12)
            *step = round;
        if (const double off = std::remainder(*corner, *step);
            std::abs(off / *step) < 1e-6)
            *corner = std::round(*corner / *step) * *step;
    }
    return t;
}

} // namespace

std::optional<geotransform> geotransform_of(const image_info& info)
{
    const auto t = info.map.value_or(map_placement()).transform;
    const auto turn = [&t](vec3 v) {
        return vec3{ t[1] * v.x + t[2] * v.y, t[4] * v.x + t[5] * v.y, 0 };
    };
    const vec3 across = turn(info.grid.col_step());
    const vec3 down = turn(info.grid.row_step());
    if (!std::isnormal(cross(across, down).z))
        return std::nullopt;
    const vec3 corner =
        vec3{ t[0], t[3], 0 } + turn(info.grid.origin()) - 0.5 * (across + down);
    const geotransform found{ corner.x, across.x, down.x, corner.y, across.y, down.y };
    return info.map ? without_rounding(found) : found;
}

grid grid_of(const geotransform& t, int rows, int cols)
{
    const vec3 across{ t[1], t[4], 0 };
    const vec3 down{ t[2], t[5], 0 };
    return { vec3{ t[0], t[3], 0 } + 0.5 * (across + down), down, across, rows, cols };
}

bool agree(const std::optional<geotransform>& a,
           const std::optional<geotransform>& b,
           const grid& pixels)
{
    if (!a || !b)
        return !a && !b;
    const grid first = grid_of(*a, pixels.rows(), pixels.cols());
    const grid second = grid_of(*b, pixels.rows(), pixels.cols());
    const double limit =
        std::min(length(first.row_step()), length(first.col_step())) / 50;
    for (const int row : { 0, pixels.rows() })
        for (const int col : { 0, pixels.cols() })
            if (length(first.position(row, col) - second.position(row, col)) > limit)
                return false;
    return true;
}

} // namespace gr::sar::io::gdal

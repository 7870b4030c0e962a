// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/portable.h"
#include <gnuradio/sar/grid.h>

#include <vector>

namespace gr::sar::bp {

constexpr int largest_tile = 64;
constexpr int smallest_tile = 16;

struct interval {
    double low;
    double high;
};

//! A grid as kernels see it. Positions are relative to `centre`, which lets them be
//! rounded to floats however far the scene is from its frame's origin.
struct scene_view {
    vec3 centre;
    vec3 origin;
    vec3 row_step;
    vec3 col_step;
    int rows;
    int cols;
    const double* heights;        //!< Null without a height map
    const interval* cell_heights; //!< Its extremes in each smallest tile
    const vec3* points;           //!< Null unless the pixels are arbitrary points

    //! Pixels past the edge, which partial tiles have, stand in for the nearest real one.
    SAR_PORTABLE size_t nearest_pixel(int row, int col) const
    {
        return static_cast<size_t>(row < rows ? row : rows - 1) * cols +
               (col < cols ? col : cols - 1);
    }

    SAR_PORTABLE vec3 on_plane(int row, int col) const
    {
        return origin + row * row_step + col * col_step;
    }

    SAR_PORTABLE vec3 position(int row, int col) const
    {
        if (points)
            return points[nearest_pixel(row, col)] - centre;
        return on_plane(row, col) +
               vec3{ 0, 0, heights ? heights[nearest_pixel(row, col)] : 0 };
    }

    SAR_PORTABLE int tiles_across(int side) const { return divide_up(cols, side); }
    SAR_PORTABLE int tiles_down(int side) const { return divide_up(rows, side); }
    SAR_PORTABLE int tiles(int side) const
    {
        return tiles_across(side) * tiles_down(side);
    }
};

//! What a grid's heights or points take.
inline size_t surface_bytes_a_pixel(const grid& pixels)
{
    return (pixels.heights() ? sizeof(double) : 0) + (pixels.points() ? sizeof(vec3) : 0);
}

//! Owns what a scene_view points to on the host.
class scene
{
public:
    explicit scene(const grid& pixels);

    scene_view view() const;
    const std::vector<interval>& cell_heights() const { return d_cell_heights; }

    //! Bounds the distance from \p antenna, given relative to the centre, to anything
    //! that a kernel may ask about.
    interval distances_from(vec3 antenna) const;

private:
    void find_cell_heights();

    grid d_grid;
    vec3 d_centre;
    vec3 d_half_extent;
    double d_margin = 0;
    std::vector<interval> d_cell_heights;
};

} // namespace gr::sar::bp

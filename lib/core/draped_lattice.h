// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A lattice of pixels that lies on the Earth, in a form that any back end can evaluate.

#include "core/portable.h"

#include <gnuradio/sar/types.h>

#include <algorithm>

namespace gr::sar {

//! The line that a pixel moves along as the surface rises. Over the heights that land
//! has, all of it is linear to a millimetre, even 100 km from the origin.
struct rising_line {
    vec3 foot;     //!< In the local frame, where it crosses the ellipsoid
    vec3 rise;     //!< For each metre of height
    vec3 cell;     //!< The foot's column and row in a DEM, and the height of its datum
    vec3 drift;    //!< How those change with each metre
    double height; //!< Above the ellipsoid, about where it meets the surface

    SAR_PORTABLE rising_line towards(const rising_line& other, double part) const
    {
        return { foot + part * (other.foot - foot),
                 rise + part * (other.rise - rise),
                 cell + part * (other.cell - cell),
                 drift + part * (other.drift - drift),
                 height + part * (other.height - height) };
    }
};

//! The part of a DEM that is under a lattice.
struct dem_window {
    const float* heights = nullptr; //!< Null for level ground. Holes are NaN.
    int left = 0;
    int top = 0;
    int cols = 0;
    int rows = 0;

    SAR_PORTABLE double operator()(double col, double row) const
    {
        const double across = std::clamp(col - left, 0.0, cols - 1.0);
        const double down = std::clamp(row - top, 0.0, rows - 1.0);
        const auto before = static_cast<int>(across);
        const auto above = static_cast<int>(down);
        const float* first = heights + static_cast<size_t>(above) * cols + before;
        const double height = along(first, across - before);
        return down > above ? height + (down - above) *
                                           (along(first + cols, across - before) - height)
                            : height;
    }

private:
    // A hole spoils only the places that give it some weight.
    SAR_PORTABLE static double along(const float* at, double part)
    {
        return part > 0 ? at[0] + part * (at[1] - at[0]) : at[0];
    }
};

//! Geodesy is slow, so it is done only at knots, between which the Earth bulges by 4e-5
//! pixel for each metre of spacing.
struct draped_lattice {
    static constexpr int knot_gap = 32;

    int rows;
    int cols;
    const rising_line* knots;
    double height; //!< Of the surface above the ellipsoid, or above the DEM
    dem_window dem;

    SAR_PORTABLE static int knots_along(int side) { return (side - 1) / knot_gap + 2; }

    SAR_PORTABLE static int pixel_of(int knot, int side)
    {
        return std::min(knot * knot_gap, side - 1);
    }

    SAR_PORTABLE vec3 position(int row, int col) const
    {
        if (dem.heights)
            return position(row, col, dem);
        const rising_line line = line_at(row, col);
        return line.foot + height * line.rise;
    }

    //! \p ground stands in for the DEM.
    template <class Ground>
    SAR_PORTABLE vec3 position(int row, int col, const Ground& ground) const
    {
        const rising_line line = line_at(row, col);
        return line.foot + meet(line, ground) * line.rise;
    }

    //! The line is all but vertical, so each round gains about three digits.
    template <class Ground>
    SAR_PORTABLE double meet(const rising_line& line, const Ground& ground) const
    {
        double found = line.height;
        for (int round = 0; round < 8; ++round) {
            const double before = found;
            const vec3 cell = line.cell + before * line.drift;
            found = height + cell.z + ground(cell.x, cell.y);
            if (!(::fabs(found - before) >= 0.1))
                break;
        }
        return found;
    }

private:
    SAR_PORTABLE static double part_of_gap(int index, int side)
    {
        const int knot = index / knot_gap;
        const int gap = pixel_of(knot + 1, side) - knot * knot_gap;
        return static_cast<double>(index % knot_gap) / std::max(gap, 1);
    }

    SAR_PORTABLE rising_line line_at(int row, int col) const
    {
        const size_t across = knots_along(cols);
        const rising_line* above = knots + row / knot_gap * across + col / knot_gap;
        const rising_line* below = above + across;
        const double down = part_of_gap(row, rows);
        return above[0]
            .towards(below[0], down)
            .towards(above[1].towards(below[1], down), part_of_gap(col, cols));
    }
};

} // namespace gr::sar

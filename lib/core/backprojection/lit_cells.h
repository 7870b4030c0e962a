// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/scene.h"

namespace gr::sar::bp {

//! The largest tiles of an image that some pulses may be added to.
struct lit_cells {
    int across = 0;
    std::vector<char> is_lit; //!< Row by row
    std::vector<int> listed;  //!< The numbers of those that are

    bool lights(int row, int col) const
    {
        return is_lit[row / largest_tile * across + col / largest_tile] != 0;
    }

    //! Whether it lights any of a square of whole cells.
    bool reaches(const scene_view& scene, int top, int left, int side) const
    {
        for (int row = top; row < std::min(top + side, scene.rows); row += largest_tile)
            for (int col = left; col < std::min(left + side, scene.cols);
                 col += largest_tile)
                if (lights(row, col))
                    return true;
        return false;
    }

    double share() const
    {
        return static_cast<double>(listed.size()) / static_cast<double>(is_lit.size());
    }

    //! The numbers of the tiles of this side that it lights.
    std::vector<int> tiles(const scene_view& scene, int side) const
    {
        if (side == largest_tile)
            return listed;
        std::vector<int> all;
        const int ratio = largest_tile / side;
        for (const int cell : listed) {
            for (int n = 0; n < ratio * ratio; ++n) {
                const int row = cell / across * ratio + n / ratio;
                const int col = cell % across * ratio + n % ratio;
                if (row < scene.tiles_down(side) && col < scene.tiles_across(side))
                    all.push_back(row * scene.tiles_across(side) + col);
            }
        }
        return all;
    }
};

} // namespace gr::sar::bp

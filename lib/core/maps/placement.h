// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/maps/terrain.h"

namespace gr::sar {

struct map_layout {
    std::optional<double> ground_height; //!< If the surface is level

    std::string crs = {}; //!< If one was chosen. The rest is then set.
    grid lattice = {};    //!< In its units
    double error = 0;     //!< In metres
};

//! The level lattice whose x and y best fit these positions. \p nominal gives its shape
//! and its z.
grid lattice_through(const grid& nominal,
                     const std::function<vec3(int row, int col)>& position);

//! The most metres across the ground by which a pixel misses its place in \p lattice.
double miss_on_map(const grid& pixels,
                   const geodetic& origin,
                   const projection& map,
                   const grid& lattice);

//! Does what place_on_map() does for frame after frame, but only once for each grid.
class map_placer
{
public:
    void set_origin(const std::optional<geodetic>& origin);

    //! Without an origin it does nothing.
    void place(image_info& info, const grid& pixels) const;

private:
    std::optional<geodetic> d_origin;
    mutable std::optional<grid> d_grid;
    mutable image_info d_placed;
};

} // namespace gr::sar

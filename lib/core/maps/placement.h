// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/maps.h>

namespace gr::sar {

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

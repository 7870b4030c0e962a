// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image.h>
#include <gnuradio/sar/susan.h>

#include <limits>

namespace gr::sar::susan {

//! In the scene. It is NaN where it needs heights or points, which \p info lacks.
inline vec3 position_of(const corner& found, const image_info& info)
{
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    if (info.surface == surface::points)
        return { unknown, unknown, unknown };
    const vec3 place = info.grid.position(found.row, found.col);
    return { place.x, place.y, info.surface == surface::heights ? unknown : place.z };
}

} // namespace gr::sar::susan

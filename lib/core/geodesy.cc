// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/geodesy.h"
#include "core/require.h"
#include <gnuradio/sar/maps.h>

#include <GeographicLib/LocalCartesian.hpp>

#include <cmath>

namespace gr::sar {

geodetic require_on_earth(const geodetic& place)
{
    require(std::abs(place[0]) <= 90 && std::abs(place[1]) <= 360 &&
                std::isfinite(place[2]),
            "latitude {}, longitude {}, height {} is no place on Earth; give decimal "
            "degrees and metres",
            place[0],
            place[1],
            place[2]);
    return place;
}

vec3 to_local(const geodetic& place, const geodetic& origin)
{
    require_on_earth(place);
    require_on_earth(origin);
    vec3 local;
    GeographicLib::LocalCartesian(origin[0], origin[1], origin[2])
        .Forward(place[0], place[1], place[2], local.x, local.y, local.z);
    return local;
}

geodetic to_geodetic(vec3 local, const geodetic& origin)
{
    require_on_earth(origin);
    const GeographicLib::LocalCartesian frame(origin[0], origin[1], origin[2]);
    geodetic place{};
    frame.Reverse(local.x, local.y, local.z, place[0], place[1], place[2]);
    return place;
}

} // namespace gr::sar

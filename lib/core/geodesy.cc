// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/local_frame.h"
#include "core/require.h"

#include <GeographicLib/Geocentric.hpp>

#include <cmath>
#include <vector>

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

vec3 earth_centred(const geodetic& place)
{
    vec3 at;
    GeographicLib::Geocentric::WGS84().Forward(
        place[0], place[1], place[2], at.x, at.y, at.z);
    return at;
}

geodetic place_of_earth_centred(vec3 position)
{
    geodetic place{};
    GeographicLib::Geocentric::WGS84().Reverse(
        position.x, position.y, position.z, place[0], place[1], place[2]);
    return place;
}

local_frame::local_frame(const geodetic& origin) : d_origin(require_on_earth(origin))
{
    std::vector<double> axes(9);
    GeographicLib::Geocentric::WGS84().Forward(
        origin[0], origin[1], origin[2], d_centre.x, d_centre.y, d_centre.z, axes);
    d_east = { axes[0], axes[3], axes[6] };
    d_north = { axes[1], axes[4], axes[7] };
    d_up = { axes[2], axes[5], axes[8] };
}

vec3 to_local(const geodetic& place, const geodetic& origin)
{
    require_on_earth(place);
    return local_frame(origin).local_of(place);
}

geodetic to_geodetic(vec3 local, const geodetic& origin)
{
    return local_frame(origin).place_of(local);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/maps/local_map.h"

#include <fmt/format.h>

namespace gr::sar {
namespace {

using earth = GeographicLib::Constants;

} // namespace

local_map::local_map(const geodetic& origin)
    : local_frame(origin), d_projection(earth::WGS84_a(), earth::WGS84_f(), 1)
{
    d_northing = project(origin).y;
}

vec3 local_map::project(const geodetic& place) const
{
    vec3 on_map{ 0, 0, place[2] };
    d_projection.Forward(origin()[1], place[0], place[1], on_map.x, on_map.y);
    on_map.y -= d_northing;
    return on_map;
}

geodetic local_map::unproject(vec3 on_map) const
{
    geodetic place{ 0, 0, on_map.z };
    d_projection.Reverse(
        origin()[1], on_map.x, on_map.y + d_northing, place[0], place[1]);
    return place;
}

std::string local_map::crs() const
{
    return fmt::format(
        "+proj=tmerc +lat_0={} +lon_0={} +k=1 +x_0=0 +y_0=0 +datum=WGS84 +units=m",
        origin()[0],
        std::remainder(origin()[1], 360));
}

} // namespace gr::sar

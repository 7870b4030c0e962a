// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <GeographicLib/Geocentric.hpp>
#include <gnuradio/sar/track.h>

#include <vector>

namespace gr::sar::io::cphd {

//! East, north and up at a place on WGS 84, for positions that are Earth-centred.
class local_frame
{
public:
    explicit local_frame(const geodetic& origin) : d_origin(origin)
    {
        std::vector<double> axes(9);
        GeographicLib::Geocentric::WGS84().Forward(
            origin[0], origin[1], origin[2], d_centre.x, d_centre.y, d_centre.z, axes);
        d_east = { axes[0], axes[3], axes[6] };
        d_north = { axes[1], axes[4], axes[7] };
        d_up = { axes[2], axes[5], axes[8] };
    }

    const geodetic& origin() const { return d_origin; }

    vec3 from_earth_centred(vec3 position) const
    {
        const vec3 away = position - d_centre;
        return { dot(away, d_east), dot(away, d_north), dot(away, d_up) };
    }

private:
    geodetic d_origin;
    vec3 d_centre;
    vec3 d_east;
    vec3 d_north;
    vec3 d_up;
};

} // namespace gr::sar::io::cphd

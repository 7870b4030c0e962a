// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/geodesy.h>

namespace gr::sar {

//! Returns \p place, unless it is no latitude, longitude and height, which it refuses.
geodetic require_on_earth(const geodetic& place);

//! Positions from the Earth's centre, in WGS 84.
vec3 earth_centred(const geodetic& place);
geodetic place_of_earth_centred(vec3 position);

//! East, north and up at a place on the Earth.
class local_frame
{
public:
    explicit local_frame(const geodetic& origin);

    const geodetic& origin() const { return d_origin; }

    vec3 from_earth_centred(vec3 position) const
    {
        return turned_in(position - d_centre);
    }

    vec3 to_earth_centred(vec3 local) const { return d_centre + turned_out(local); }

    vec3 local_of(const geodetic& place) const
    {
        return from_earth_centred(earth_centred(place));
    }

    geodetic place_of(vec3 local) const
    {
        return place_of_earth_centred(to_earth_centred(local));
    }

    //! A direction, and a point, that are given in the frame \p other.
    vec3 direction_from(const local_frame& other, vec3 direction) const
    {
        return turned_in(other.turned_out(direction));
    }

    vec3 point_from(const local_frame& other, vec3 point) const
    {
        return direction_from(other, point) + from_earth_centred(other.d_centre);
    }

    //! A direction, from Earth-centred axes to these, and back.
    vec3 turned_in(vec3 v) const
    {
        return { dot(v, d_east), dot(v, d_north), dot(v, d_up) };
    }

    vec3 turned_out(vec3 v) const { return v.x * d_east + v.y * d_north + v.z * d_up; }

private:
    geodetic d_origin;
    vec3 d_centre;
    vec3 d_east;
    vec3 d_north;
    vec3 d_up;
};

} // namespace gr::sar

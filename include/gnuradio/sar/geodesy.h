// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/api.h>
#include <gnuradio/sar/types.h>

#include <array>

namespace gr::sar {

//! Latitude and longitude in degrees, and height in metres above the WGS 84 ellipsoid.
using geodetic = std::array<double, 3>;

//! Metres east, north and up of \p origin, along the plane that is level there.
SAR_API vec3 to_local(const geodetic& place, const geodetic& origin);

//! The opposite of to_local().
SAR_API geodetic to_geodetic(vec3 local, const geodetic& origin);

} // namespace gr::sar

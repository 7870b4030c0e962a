// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/local_frame.h"

#include <GeographicLib/TransverseMercator.hpp>

namespace gr::sar {

//! A geodetic origin's east-north-up frame, and the transverse Mercator centred on it.
//! Every GIS knows that projection, and near the origin it has the frame's x and y.
class local_map : public local_frame
{
public:
    explicit local_map(const geodetic& origin);

    //! Easting, northing and height.
    vec3 project(const geodetic& place) const;
    geodetic unproject(vec3 on_map) const;

    //! As PROJ writes it.
    std::string crs() const;

private:
    GeographicLib::TransverseMercator d_projection;
    double d_northing = 0; //!< Of the origin, from the equator
};

} // namespace gr::sar

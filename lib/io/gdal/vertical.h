// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/gdal/band_reader.h"

#include <gnuradio/sar/maps.h>

namespace gr::sar::io::gdal {

//! Opens a DEM so that its driver reports a vertical datum, as several do only if asked.
std::unique_ptr<band_reader> open_heights(const path& name);

//! What a DEM's values are measured from, and in what unit.
class vertical_reference
{
public:
    //! A datum that is \p given overrules the file's.
    vertical_reference(path name,
                       const band_reader& dem,
                       std::optional<vertical_datum> given);

    //! Negative for depths.
    double metres_per_unit() const { return d_metres; }

    //! How far the datum is above the ellipsoid at these longitudes and latitudes.
    std::vector<double> datum_heights(const std::vector<vec3>& places) const;

private:
    path d_name;
    std::string d_compound; //!< The CRS that has the datum, or empty for the ellipsoid
    double d_metres = 1;
};

} // namespace gr::sar::io::gdal

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What goes through GDAL. In a build without it each of these refuses, and says why.

#include "core/maps/terrain.h"
#include "io/raster_reader.h"
#include <gnuradio/sar/image_rows.h>

namespace gr::sar::io {

//! Refuses, naming the file, if GDAL cannot be used.
void require_gdal(const path& name);

std::unique_ptr<raster_reader> open_with_gdal(const path& name,
                                              const load_options& options);

//! The files that GDAL opens for this one, and for those in turn. It refuses nothing.
std::vector<path> files_behind(const path& name);

//! \p rows, here and for ENVI, stands in for the image's pixels.
void write_geotiff(const path& name,
                   const image& formed,
                   const save_options& options,
                   const row_source& rows = {});

//! The statistics and overviews that a GIS leaves beside a raster, which would override
//! those of a new one.
std::vector<path> gis_files_of(const path& name);

path envi_header_of(const path& name);
void write_envi(const path& name,
                const image& formed,
                const save_options& options,
                const row_source& rows = {});

std::unique_ptr<terrain> open_dem(const path& name, std::optional<vertical_datum> datum);

//! \p crs is an EPSG code, or "utm" for the zone of this latitude and longitude.
std::unique_ptr<projection> open_projection(const std::string& crs,
                                            std::array<double, 2> center);

} // namespace gr::sar::io

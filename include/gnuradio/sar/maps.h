// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/geodesy.h>
#include <gnuradio/sar/image.h>

#include <filesystem>

namespace gr::sar {

//! What a DEM's heights are measured from: WGS 84, or a geoid.
enum class vertical_datum { ellipsoid, egm96, egm2008 };

template <>
struct names<vertical_datum> {
    static constexpr auto what = "vertical datum";
    static constexpr std::array list{ "ellipsoid", "egm96", "egm2008" };
};

//! A piece of the Earth's surface to form an image on.
struct map_area {
    geodetic origin{};              //!< Of the east-north-up frame that the pulses are in
    std::array<double, 2> center{}; //!< Latitude and longitude of (rows / 2, cols / 2)
    int64_t rows = 1;
    int64_t cols = 1;
    double spacing = 1;        //!< In metres
    double height = 0;         //!< In metres above the ellipsoid, or above the DEM
    std::filesystem::path dem; //!< Any raster that GDAL reads, or empty
    //! If not given it is the one that the DEM names, or else the ellipsoid.
    std::optional<vertical_datum> dem_datum;
    double tolerance = 0.1; //!< How many pixels the image may be out by on a map
    //! "utm" or an EPSG code whose lattice the pixels are to lie on. Empty is for a
    //! transverse Mercator about the origin.
    std::string crs = {};
};

/*!
 * \brief A north-up grid on the curved Earth.
 *
 * It is a plane if the surface strays from one by under a hundredth of a pixel, and
 * otherwise has a height map. Heights rise along the origin's z, which leans from the
 * vertical by d / R at a distance d, so relief shifts pixels on the map. Where that
 * passes the tolerance the result is a grid of points, which is exact but slower to form.
 */
SAR_API grid map_grid(const map_area& area);

/*!
 * \brief Sets the grid, surface, geodetic origin and map of an image formed on \p pixels.
 *
 * The map is the one that map_grid() was given, or else a transverse Mercator centred on
 * the origin. An upright grid gets none. A grid of points is described by the lattice
 * that fits it best.
 */
SAR_API void place_on_map(image_info& info, const grid& pixels, const geodetic& origin);

} // namespace gr::sar

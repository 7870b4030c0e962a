// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/memory_limit.h"
#include "core/require.h"
#include "io/gdal/band_reader.h"
#include "io/map_files.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace gr::sar::io {
namespace gdal {
namespace {

struct coordinates {
    std::vector<double> east;
    std::vector<double> north;
    std::vector<double> up;
};

//! Of places at height 0. It is empty if PROJ cannot convert them.
coordinates convert(const std::vector<geodetic>& places, void* from, void* to)
{
    coordinates result{ {}, {}, std::vector<double>(places.size()) };
    for (const geodetic& place : places) {
        result.east.push_back(place[1]);
        result.north.push_back(place[0]);
    }
    const std::unique_ptr<void, decltype(api().OCTDestroyCoordinateTransformation)> way(
        from && to ? api().OCTNewCoordinateTransformation(from, to) : nullptr,
        api().OCTDestroyCoordinateTransformation);
    const auto is_finite = [](double value) { return std::isfinite(value); };
    const bool worked = way &&
                        api().OCTTransform(way.get(),
                                           static_cast<int>(places.size()),
                                           result.east.data(),
                                           result.north.data(),
                                           result.up.data()) != 0 &&
                        std::all_of(result.east.begin(), result.east.end(), is_finite);
    return worked ? result : coordinates();
}

double metres_in(const std::string& unit)
{
    if (boost::icontains(unit, "survey") || boost::iequals(unit, "ftUS"))
        return 1200.0 / 3937;
    for (const char* foot : { "ft", "foot", "feet" })
        if (boost::iequals(unit, foot))
            return 0.3048;
    return 1;
}

//! Holds only the part of the raster that is under the grid.
class dem_file final : public terrain
{
public:
    dem_file(path name, std::optional<vertical_datum> datum)
        : d_name(std::move(name)), d_raster(d_name, {}), d_datum(datum)
    {
        d_raster.examine_sources(/*with_geotiffs=*/false); // There may be thousands.
        const error_trap errors(d_name);
        d_to_map = d_raster.placement().value_or(geotransform());
        d_crs = parse_crs(d_raster.crs());
        require(d_crs &&
                    api().GDALInvGeoTransform(d_to_map.data(), d_to_cell.data()) != 0,
                "{}: it does not say where on Earth it is; "
                "give a DEM with a CRS and a geotransform",
                d_name.string());
        require(d_raster.type == item_type::float32,
                "{}: its pixels are complex; give a raster of heights",
                d_name.string());
        if (!datum && api().OSRIsCompound(d_crs.get()) != 0)
            refuse(
                "{}: its heights are not above the ellipsoid ({}); give the DEM's datum, "
                "which for sea level is egm96",
                d_name.string(),
                api().OSRGetName(d_crs.get()));
    }

    std::vector<vec3> cover(const std::vector<geodetic>& places) override
    {
        const error_trap errors(d_name);
        coordinates on_map = convert(places, parse_crs("EPSG:4326").get(), d_crs.get());
        errors.check(!on_map.east.empty(),
                     "the scene is outside its CRS",
                     "give a DEM that covers the scene");
        if (api().OSRIsGeographic(d_crs.get()) != 0)
            wrap_longitudes(on_map.east);
        const std::vector<double> datum = datum_heights(places);
        std::vector<vec3> cells(places.size());
        const geotransform& t = d_to_cell;
        for (size_t i = 0; i < cells.size(); ++i)
            cells[i] = { t[0] + t[1] * on_map.east[i] + t[2] * on_map.north[i] - 0.5,
                         t[3] + t[4] * on_map.east[i] + t[5] * on_map.north[i] - 0.5,
                         datum[i] };
        load_under(cells);
        return cells;
    }

    double height_at(double col, double row) const override
    {
        const grid& whole = d_raster.info.grid;
        if (std::min(col, row) < -0.5 || col > whole.cols() - 0.5 ||
            row > whole.rows() - 0.5)
            refuse("{}: it does not reach {}, which is in the grid; "
                   "give a larger DEM or a smaller grid",
                   d_name.string(),
                   describe_cell(col, row));
        const double height = held()(col, row);
        if (std::isnan(height))
            refuse("{}: it has a hole at {}, which is in the grid; fill it, as "
                   "gdal_fillnodata does",
                   d_name.string(),
                   describe_cell(col, row));
        return height;
    }

    dem_window covered(std::shared_ptr<const void>& owner) const override
    {
        owner = d_heights;
        return held();
    }

private:
    dem_window held() const
    {
        return { d_heights->data(), d_held.left, d_held.top, d_held.cols, d_held.rows };
    }
    //! To the raster's own range, which may be 0 to 360 or pass 180.
    void wrap_longitudes(std::vector<double>& east) const
    {
        const grid& whole = d_raster.info.grid;
        const double middle =
            d_to_map[0] + (d_to_map[1] * whole.cols() + d_to_map[2] * whole.rows()) / 2;
        // All by the first, so a scene on the seam lacks cover and does not span it.
        const double first = middle + std::remainder(east.front() - middle, 360);
        for (double& longitude : east)
            longitude = first + std::remainder(longitude - first, 360);
    }

    std::vector<double> datum_heights(const std::vector<geodetic>& places) const
    {
        if (d_datum != vertical_datum::egm96)
            return std::vector<double>(places.size());
        std::vector<double> heights = convert(places,
                                              parse_crs("EPSG:4326+5773").get(),
                                              parse_crs("EPSG:4979").get())
                                          .up;
        // Without the geoid's file, PROJ quietly leaves heights as they are.
        require(
            std::any_of(heights.begin(), heights.end(), [](double h) { return h != 0; }),
            "{}: PROJ lacks the EGM96 geoid; install proj-data, or take the datum as "
            "ellipsoid and give the geoid's height as the height",
            d_name.string());
        return heights;
    }

    void load_under(const std::vector<vec3>& cells)
    {
        const auto span = [&cells](double vec3::*axis, int side) {
            const auto [low, high] = std::minmax_element(
                cells.begin(), cells.end(), [axis](const vec3& a, const vec3& b) {
                    return a.*axis < b.*axis;
                });
            const auto inside = [side](double index) {
                return static_cast<int>(std::clamp(index, 0.0, side - 1.0));
            };
            const int first = inside((*low).*axis);
            return std::pair(first, inside((*high).*axis + 1) - first + 1);
        };
        std::tie(d_held.left, d_held.cols) = span(&vec3::x, d_raster.info.grid.cols());
        std::tie(d_held.top, d_held.rows) = span(&vec3::y, d_raster.info.grid.rows());
        const size_t count = static_cast<size_t>(d_held.rows) * d_held.cols;
        require_memory(static_cast<double>(count) * sizeof(float),
                       d_name.string() + ": the part under the grid");
        d_heights = std::make_shared<std::vector<float>>(count);
        d_raster.read_window(d_held, d_heights->data());
        // Many files mark their voids with -9999 or -32768, and do not say so.
        const double metres = metres_in(d_raster.unit());
        for (float& height : *d_heights) {
            height = static_cast<float>(height * metres);
            if (height < lowest_land || height > highest_land)
                height = NAN;
        }
    }

    std::string describe_cell(double col, double row) const
    {
        const vec3 at = grid_of(d_to_map, 1, 1).origin();
        const double x = at.x + col * d_to_map[1] + row * d_to_map[2];
        const double y = at.y + col * d_to_map[4] + row * d_to_map[5];
        return fmt::format(
            "x {:.9g}, y {:.9g} (its column {:.0f}, row {:.0f})", x, y, col, row);
    }

    path d_name;
    band_reader d_raster;
    std::optional<vertical_datum> d_datum;
    crs_handle d_crs;
    geotransform d_to_map{};
    geotransform d_to_cell{};
    window d_held;
    std::shared_ptr<std::vector<float>> d_heights;
};

} // namespace
} // namespace gdal

std::unique_ptr<terrain> open_dem(const path& name, std::optional<vertical_datum> datum)
{
    return std::make_unique<gdal::dem_file>(name, datum);
}

} // namespace gr::sar::io

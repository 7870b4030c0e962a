// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/gdal/library.h"
#include "io/map_files.h"

#include <GeographicLib/UTMUPS.hpp>
#include <boost/algorithm/string.hpp>

namespace gr::sar::io {
namespace gdal {
namespace {

class epsg_map final : public projection
{
public:
    explicit epsg_map(std::string code) : d_code(std::move(code))
    {
        const error_trap errors(d_code);
        d_earth = parse_crs("EPSG:4326");
        d_map = parse_crs(d_code);
        require(
            d_map != nullptr, "PROJ does not know the CRS {}; check its code", d_code);
        const bool is_projected = api().OSRIsProjected(d_map.get()) != 0;
        const bool is_in_degrees =
            api().OSRIsGeographic(d_map.get()) != 0 &&
            std::abs(api().OSRGetAngularUnits(d_map.get(), nullptr) - pi / 180) < 1e-9;
        require(is_projected || is_in_degrees,
                "the CRS {} ({}) is no map; choose one that is projected, or in degrees",
                d_code,
                api().OSRGetName(d_map.get()));
        if (is_projected)
            d_metres = api().OSRGetLinearUnits(d_map.get(), nullptr);
    }

    std::string crs() const override { return d_code; }
    std::optional<double> metres_per_unit() const override { return d_metres; }

    vec3 project(const geodetic& place) const override
    {
        const vec3 point = converted({ { place[1], place[0], 0 } }, d_earth, d_map)[0];
        // Far from its own region, a projection can give numbers that lead elsewhere.
        require_reached(
            length(to_local(unproject({ point })[0], { place[0], place[1], 0 })) < 1);
        return { point.x, point.y, 0 };
    }

    std::vector<geodetic> unproject(const std::vector<vec3>& points) const override
    {
        std::vector<geodetic> places;
        for (const vec3& each : converted(points, d_map, d_earth)) {
            require_reached(std::abs(each.y) <= 90);
            places.push_back({ each.y, each.x, 0 });
        }
        return places;
    }

private:
    std::vector<vec3> converted(std::vector<vec3> points,
                                const crs_handle& from,
                                const crs_handle& to) const
    {
        const error_trap quiet(d_code);
        points = convert(std::move(points), from.get(), to.get());
        require_reached(!points.empty());
        return points;
    }

    void require_reached(bool is_reached) const
    {
        require(is_reached,
                "the scene is outside the CRS {} ({}); choose one for its region, or utm",
                d_code,
                api().OSRGetName(d_map.get()));
    }

    std::string d_code;
    crs_handle d_earth;
    crs_handle d_map;
    std::optional<double> d_metres;
};

} // namespace
} // namespace gdal

std::unique_ptr<projection> open_projection(const std::string& crs,
                                            std::array<double, 2> center)
{
    using zones = GeographicLib::UTMUPS;
    std::string code = boost::to_upper_copy(crs);
    if (code == "UTM")
        code = fmt::format(
            "EPSG:{}",
            zones::EncodeEPSG(zones::StandardZone(center[0], center[1]), center[0] >= 0));
    require(boost::starts_with(code, "EPSG:"),
            "the CRS must be utm, or an EPSG code such as EPSG:32632");
    return std::make_unique<gdal::epsg_map>(code);
}

} // namespace gr::sar::io

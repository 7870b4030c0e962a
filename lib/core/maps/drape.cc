// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/height_field.h"
#include "core/maps/local_map.h"
#include "core/maps/terrain.h"
#include "core/memory_limit.h"
#include "core/parallel.h"
#include "core/require.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace gr::sar {
namespace {

//! The way pixels rise, and so what their lattice is regular in.
enum class rising {
    along_z,    //!< The local frame's x and y
    vertically, //!< The map's easting and northing
};

//! Lays a lattice on the surface, and owns what the result points to.
class draping
{
public:
    draping(const local_map& map,
            const grid& plane,
            rising way,
            double height,
            terrain* ground)
        : d_ground(ground), d_lattice{ plane.rows(), plane.cols(), nullptr, height, {} }
    {
        const int down = draped_lattice::knots_along(plane.rows());
        const int across = draped_lattice::knots_along(plane.cols());
        const auto for_each_knot = [&](auto use) {
            parallel_for(down, 0, [&](int row) {
                for (int col = 0; col < across; ++col)
                    use(static_cast<size_t>(row) * across + col, row, col);
            });
        };

        d_knots.resize(static_cast<size_t>(down) * across);
        std::vector<geodetic> places(2 * d_knots.size());
        for_each_knot([&](size_t n, int row, int col) {
            const vec3 at = plane.position(draped_lattice::pixel_of(row, plane.rows()),
                                           draped_lattice::pixel_of(col, plane.cols()));
            places[2 * n] = place_at(map, way, at, lowest_land);
            places[2 * n + 1] = place_at(map, way, at, highest_land);
        });
        const std::vector<vec3> cells =
            ground ? ground->cover(places) : std::vector<vec3>();
        d_lattice.knots = d_knots.data();
        if (ground)
            d_lattice.dem = ground->covered(d_dem_owner);

        for_each_knot([&](size_t n, int /*row*/, int /*col*/) {
            rising_line& line = d_knots[n];
            std::tie(line.foot, line.rise) = line_through(
                map.local_of(places[2 * n]), map.local_of(places[2 * n + 1]));
            line.height = height;
            if (!ground)
                return;
            std::tie(line.cell, line.drift) =
                line_through(cells[2 * n], cells[2 * n + 1]);
            if (const double met = d_lattice.meet(line, d_lattice.dem); !std::isnan(met))
                line.height = met;
        });
    }

    const draped_lattice& lattice() const { return d_lattice; }

    //! Refuses a pixel that the ground does not cover, and so needs that still.
    vec3 checked_position(int row, int col) const
    {
        if (!d_ground)
            return d_lattice.position(row, col);
        return d_lattice.position(
            row, col, [this](double x, double y) { return d_ground->height_at(x, y); });
    }

private:
    //! Its value at height 0, and how that changes with each metre.
    static std::pair<vec3, vec3> line_through(vec3 lowest, vec3 highest)
    {
        constexpr double per_metre = 1 / (highest_land - lowest_land);
        const vec3 slope = per_metre * (highest - lowest);
        return { lowest - lowest_land * slope, slope };
    }

    //! The place at this height that has the x and y of \p at.
    static geodetic place_at(const local_map& map, rising way, vec3 at, double height)
    {
        if (way == rising::vertically)
            return map.unproject({ at.x, at.y, height });
        for (int round = 0; round < 20; ++round) {
            const geodetic place = map.place_of(at);
            if (std::abs(place[2] - height) < 1e-6)
                return place;
            at.z += height - place[2];
        }
        refuse("the grid reaches {:.0f} km from the geodetic origin, too far round the "
               "Earth; check the centre (latitude first), the size and the spacing",
               std::hypot(at.x, at.y) / 1000);
    }

    const terrain* d_ground;
    std::shared_ptr<const void> d_dem_owner;
    std::vector<rising_line> d_knots;
    draped_lattice d_lattice;
};

grid of_points(const local_map& map, const map_area& area, terrain* ground)
{
    const vec3 centre = map.project({ area.center[0], area.center[1], 0 });
    const grid lattice = grid::north_up(centre, area.spacing, area.rows, area.cols);
    require_memory(static_cast<double>(lattice.size()) * sizeof(vec3),
                   "the grid's points");
    std::vector<vec3> points(lattice.size());
    const draping draped(map, lattice, rising::vertically, area.height, ground);
    parallel_for(lattice.rows(), 0, [&](int row) {
        for (int col = 0; col < lattice.cols(); ++col)
            points[static_cast<size_t>(row) * lattice.cols() + col] =
                draped.checked_position(row, col);
    });
    return { std::move(points), area.rows, area.cols };
}

grid of_heights(const local_map& map, const map_area& area, terrain* ground)
{
    map_area one_pixel = area;
    one_pixel.rows = one_pixel.cols = 1;
    const vec3 centre = of_points(map, one_pixel, ground).position(0, 0);
    grid plane = grid::north_up(centre, area.spacing, area.rows, area.cols);
    require_memory(static_cast<double>(plane.size()) * sizeof(complex),
                   "an image on this grid");
    const auto draped =
        std::make_shared<const draping>(map, plane, rising::along_z, area.height, ground);
    auto heights = std::make_shared<const height_field>(
        draped->lattice(), draped, centre.z, [&](int row, int col) {
            return draped->checked_position(row, col).z - centre.z;
        });
    const auto [low, high] = heights->extremes();
    if (std::max(-low, high) < area.spacing / 100)
        return plane;
    return { plane, std::move(heights) };
}

bool is_true_to_map(const grid& pixels, const map_area& area)
{
    image_info info;
    place_on_map(info, pixels, area.origin);
    return info.map && info.map->error <= area.tolerance * area.spacing;
}

} // namespace

grid drape(const map_area& area, terrain* ground)
{
    require(area.tolerance >= 0,
            "the tolerance must be 0 pixels or more, not {}",
            area.tolerance);
    constexpr double farthest = 1e6;
    const double distance =
        length(to_local({ area.center[0], area.center[1], area.height }, area.origin));
    require(distance < farthest,
            "the centre is {:.0f} km from the geodetic origin; give its latitude first, "
            "and both in degrees",
            distance / 1000);
    const local_map map(area.origin);
    if (grid fast = of_heights(map, area, ground); is_true_to_map(fast, area))
        return fast;
    return of_points(map, area, ground);
}

} // namespace gr::sar

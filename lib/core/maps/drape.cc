// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/maps/local_map.h"
#include "core/maps/terrain.h"
#include "core/memory_limit.h"
#include "core/parallel.h"
#include "core/require.h"

#include <algorithm>
#include <utility>

namespace gr::sar {
namespace {

//! The line that a pixel moves along as the surface rises. Over the heights that land
//! has, all of it is linear to a millimetre, even 100 km from the origin.
struct rising_line {
    vec3 foot;  //!< In the local frame, where it crosses the ellipsoid
    vec3 rise;  //!< For each metre of height
    vec3 cell;  //!< What terrain::cover() gives for the foot
    vec3 drift; //!< How that changes with each metre
};

rising_line between(const rising_line& a, const rising_line& b, double part)
{
    const auto mix = [part](vec3 from, vec3 to) { return from + part * (to - from); };
    return { mix(a.foot, b.foot),
             mix(a.rise, b.rise),
             mix(a.cell, b.cell),
             mix(a.drift, b.drift) };
}

//! The way pixels rise, and so what their lattice is regular in.
enum class rising {
    along_z,    //!< The local frame's x and y
    vertically, //!< The map's easting and northing
};

//! Lays a lattice on the surface. Geodesy is slow, so it is done only at knots, between
//! which the Earth bulges by 4e-5 pixel for each metre of spacing.
class draped_lattice
{
public:
    draped_lattice(const local_map& map,
                   const grid& lattice,
                   rising way,
                   double height,
                   terrain* ground)
        : d_rows(lattice.rows()),
          d_cols(lattice.cols()),
          d_height(height),
          d_ground(ground)
    {
        std::vector<geodetic> places;
        for (int down = 0; down < knots(d_rows); ++down) {
            for (int across = 0; across < knots(d_cols); ++across) {
                const vec3 at =
                    lattice.position(index_of(down, d_rows), index_of(across, d_cols));
                for (const double level : { lowest_land, highest_land })
                    places.push_back(way == rising::along_z
                                         ? along_z(map, at, level)
                                         : map.unproject({ at.x, at.y, level }));
            }
        }
        const std::vector<vec3> cells =
            ground ? ground->cover(places) : std::vector<vec3>(places.size());
        constexpr double per_metre = 1 / (highest_land - lowest_land);
        for (size_t i = 0; i < places.size(); i += 2) {
            const vec3 low = map.local_of(places[i]);
            const vec3 rise = per_metre * (map.local_of(places[i + 1]) - low);
            const vec3 drift = per_metre * (cells[i + 1] - cells[i]);
            d_knots.push_back({ low - lowest_land * rise,
                                rise,
                                cells[i] - lowest_land * drift,
                                drift });
        }
    }

    //! Calls \p take with each pixel's index and position, from several threads.
    template <class Take>
    void for_each(Take take) const
    {
        parallel_for(d_rows, 0, [&](int row) {
            const auto [top, down] = knot_before(row, d_rows);
            const int width = knots(d_cols);
            std::vector<rising_line> lines(width);
            for (int i = 0; i < width; ++i)
                lines[i] = between(
                    d_knots[top * width + i], d_knots[(top + 1) * width + i], down);
            double height = d_height;
            for (int col = 0; col < d_cols; ++col) {
                const auto [left, across] = knot_before(col, d_cols);
                const rising_line line = between(lines[left], lines[left + 1], across);
                if (d_ground)
                    height = meet_ground(line, height);
                take(static_cast<size_t>(row) * d_cols + col,
                     line.foot + height * line.rise);
            }
        });
    }

private:
    static constexpr int knot_gap = 32;

    static int knots(int side) { return (side - 1) / knot_gap + 2; }
    static int index_of(int knot, int side)
    {
        return std::min(knot * knot_gap, side - 1);
    }

    //! And how far it is to the next.
    static std::pair<int, double> knot_before(int index, int side)
    {
        const int knot = index / knot_gap;
        const int gap = index_of(knot + 1, side) - knot * knot_gap;
        return { knot, static_cast<double>(index % knot_gap) / std::max(gap, 1) };
    }

    //! The place at this height whose local x and y are those of \p at.
    static geodetic along_z(const local_map& map, vec3 at, double height)
    {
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

    // The line is all but vertical, so each round gains about three digits.
    double meet_ground(const rising_line& line, double height) const
    {
        for (int round = 0; round < 8; ++round) {
            const vec3 cell = line.cell + height * line.drift;
            const double found = d_height + cell.z + d_ground->height_at(cell.x, cell.y);
            if (std::abs(found - std::exchange(height, found)) < 0.1)
                break;
        }
        return height;
    }

    int d_rows;
    int d_cols;
    double d_height;
    terrain* d_ground;
    std::vector<rising_line> d_knots;
};

grid of_points(const local_map& map, const map_area& area, terrain* ground)
{
    const vec3 centre = map.project({ area.center[0], area.center[1], 0 });
    const grid lattice = grid::north_up(centre, area.spacing, area.rows, area.cols);
    require_memory(static_cast<double>(lattice.size()) * sizeof(vec3),
                   "the grid's points");
    std::vector<vec3> points(lattice.size());
    draped_lattice(map, lattice, rising::vertically, area.height, ground)
        .for_each([&](size_t pixel, vec3 at) { points[pixel] = at; });
    return { std::move(points), area.rows, area.cols };
}

grid of_heights(const local_map& map, const map_area& area, terrain* ground)
{
    map_area one_pixel = area;
    one_pixel.rows = one_pixel.cols = 1;
    const vec3 centre = of_points(map, one_pixel, ground).position(0, 0);
    grid plane = grid::north_up(centre, area.spacing, area.rows, area.cols);
    require_memory(static_cast<double>(plane.size()) * sizeof(double),
                   "the grid's heights");
    std::vector<double> heights(plane.size());
    draped_lattice(map, plane, rising::along_z, area.height, ground)
        .for_each([&](size_t pixel, vec3 at) { heights[pixel] = at.z - centre.z; });
    const auto [low, high] = std::minmax_element(heights.begin(), heights.end());
    if (std::max(-*low, *high) < area.spacing / 100)
        return plane;
    return { plane.origin(), plane.row_step(), plane.col_step(),
             area.rows,      area.cols,        std::move(heights) };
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

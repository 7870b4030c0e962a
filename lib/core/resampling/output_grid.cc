// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/resampling/output_grid.h"
#include "core/local_frame.h"
#include "core/require.h"
#include <gnuradio/sar/track.h>

namespace gr::sar::resampling {
namespace {

std::optional<image_shape> shape_of(const offset_field& offsets)
{
    if (const auto* floats = std::get_if<shared_raster<float>>(&offsets))
        return image_shape{ floats->rows, floats->cols };
    if (const auto* doubles = std::get_if<shared_raster<double>>(&offsets))
        return image_shape{ doubles->rows, doubles->cols };
    return std::nullopt;
}

//! Takes points from one local frame to another, if both are known and they differ.
class frame_change
{
public:
    frame_change(const std::optional<geodetic>& from, const std::optional<geodetic>& to)
    {
        if (from && to && *from != *to)
            d_frames = { local_frame(*from), local_frame(*to) };
    }

    vec3 direction(vec3 v) const
    {
        return d_frames ? d_frames->to.direction_from(d_frames->from, v) : v;
    }

    vec3 point(vec3 p) const
    {
        return d_frames ? d_frames->to.point_from(d_frames->from, p) : p;
    }

private:
    struct frames {
        local_frame from;
        local_frame to;
    };

    std::optional<frames> d_frames;
};

// Grids that share pixels must give whole positions, or rounding would decide which
// pixels at the border have a value.
affine_map snapped(affine_map map)
{
    const auto snap = [](double value, double tolerance) {
        return std::abs(value - std::rint(value)) < tolerance ? std::rint(value) : value;
    };
    return { snap(map.start, 1e-7), snap(map.per_row, 1e-12), snap(map.per_col, 1e-12) };
}

// Another program's raster has its grid in the units of its CRS, and no geodetic origin.
void require_one_map(const image_info& input, const image_info& other)
{
    if (!input.map || !other.map || (input.geodetic_origin && other.geodetic_origin))
        return;
    require(input.map->crs == other.map->crs &&
                input.map->transform == other.map->transform,
            "the two grids are on different maps, so they give no offsets; give the "
            "offsets themselves");
}

// Each output pixel reads the nearest point of the input's plane.
output_grid onto_image(const image_info& input, const image_info& other)
{
    const vec3 down = input.grid.row_step();
    const vec3 across = input.grid.col_step();
    const vec3 normal = cross(down, across);
    require(
        input.surface != surface::points && other.surface != surface::points &&
            length(normal) > 0 &&
            length(cross(other.grid.row_step(), other.grid.col_step())) > 0,
        "offsets can come from two grids only if both have row and column steps; give "
        "the offsets themselves");
    require_one_map(input, other);

    const frame_change to_input(other.geodetic_origin, input.geodetic_origin);
    const auto measured_along = [&](vec3 dual) {
        const vec3 unit = (1 / dot(normal, normal)) * dual;
        return snapped(
            { dot(unit, to_input.point(other.grid.origin()) - input.grid.origin()),
              dot(unit, to_input.direction(other.grid.row_step())),
              dot(unit, to_input.direction(other.grid.col_step())) });
    };
    output_grid result{ input,
                        measured_along(cross(across, normal)),
                        measured_along(cross(normal, down)) };
    result.info.grid = other.grid.plane();
    result.info.surface = other.surface;
    result.info.ground_height = other.ground_height;
    result.info.aperture_center =
        frame_change(input.geodetic_origin, other.geodetic_origin)
            .point(input.aperture_center);
    if (other.geodetic_origin)
        result.info.geodetic_origin = other.geodetic_origin;
    if (other.geodetic_origin || other.map)
        result.info.map = other.map;
    return result;
}

} // namespace

std::optional<image_shape> wanted_shape(const resampling_options& options,
                                        std::optional<image_shape> streamed)
{
    std::optional<image_shape> onto;
    if (const auto* other = std::get_if<image_info>(&options.onto))
        onto = { other->grid.rows(), other->grid.cols() };
    const std::pair<const char*, std::optional<image_shape>> claims[]{
        { "az_offsets", shape_of(options.az_offsets) },
        { "rg_offsets", shape_of(options.rg_offsets) },
        { "the stream of offsets", streamed },
        { "onto", onto },
        { "shape", options.shape }
    };
    std::optional<image_shape> agreed;
    const char* source = "";
    for (const auto& [name, shape] : claims) {
        if (!shape)
            continue;
        if (agreed && *agreed != *shape)
            refuse("{} has {} rows of {}, but {} has {} rows of {}; each must have the "
                   "output's shape",
                   source,
                   (*agreed)[0],
                   (*agreed)[1],
                   name,
                   (*shape)[0],
                   (*shape)[1]);
        agreed = shape;
        source = name;
    }
    return agreed;
}

output_grid output_grid_of(const image_info& input,
                           const resampling_options& options,
                           std::optional<image_shape> streamed)
{
    const grid& pixels = input.grid;
    const auto [rows, cols] = wanted_shape(options, streamed)
                                  .value_or(image_shape{ pixels.rows(), pixels.cols() });
    if (const auto* other = std::get_if<image_info>(&options.onto))
        return onto_image(input, *other);

    output_grid result{ input };
    if (const auto* other = std::get_if<radar_grid>(&options.onto)) {
        const radar_grid& own = options.axes;
        result.y = snapped(
            { (other->first_time - own.first_time) * own.prf, own.prf / other->prf, 0 });
        result.x = snapped({ (other->first_range - own.first_range) / own.range_spacing,
                             0,
                             other->range_spacing / own.range_spacing });
    }
    result.info.grid = { pixels.origin() + result.y.start * pixels.row_step() +
                             result.x.start * pixels.col_step(),
                         result.y.per_row * pixels.row_step(),
                         result.x.per_col * pixels.col_step(),
                         rows,
                         cols };
    return result;
}

} // namespace gr::sar::resampling

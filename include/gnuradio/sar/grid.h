// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/api.h>
#include <gnuradio/sar/names.h>
#include <gnuradio/sar/types.h>

#include <array>
#include <memory>
#include <vector>

namespace gr::sar {

enum class surface { plane, heights, points };

template <>
struct names<surface> {
    static constexpr auto what = "surface";
    static constexpr std::array list{ "plane", "heights", "points" };
};

class height_field;
struct map_layout;

/*!
 * \brief Where an image's pixels are.
 *
 * Pixel (r, c) is at origin + r * row_step + c * col_step, raised along z by the height
 * map if there is one. A grid of arbitrary points has no steps. Grids are immutable and
 * cheap to copy. The constructors throw std::invalid_argument on anything unusable.
 */
class SAR_API grid
{
public:
    static constexpr int64_t max_side = 1 << 24;

    //! One pixel at the origin.
    grid() = default;

    //! \p heights is empty or holds one value a pixel, row-major.
    grid(vec3 origin,
         vec3 row_step,
         vec3 col_step,
         int64_t rows,
         int64_t cols,
         std::vector<double> heights = {});

    //! Arbitrary points, row-major.
    grid(std::vector<vec3> points, int64_t rows, int64_t cols);

    //! \p plane, raised by heights that are computed when they are needed. map_grid()
    //! makes these.
    grid(const grid& plane, std::shared_ptr<const height_field> heights);

    //! A level grid, north up, with \p center on pixel (rows / 2, cols / 2).
    static grid north_up(vec3 center, double spacing, int64_t rows, int64_t cols);

    vec3 origin() const { return d_origin; }
    vec3 row_step() const { return d_row_step; }
    vec3 col_step() const { return d_col_step; }
    int rows() const { return d_rows; }
    int cols() const { return d_cols; }
    size_t size() const { return static_cast<size_t>(d_rows) * d_cols; }
    sar::surface surface() const;

    //! Null unless the surface is of that kind. Computed heights take no memory until
    //! heights() is asked for them.
    const double* heights() const;
    const height_field* relief() const { return d_heights.get(); }
    const vec3* points() const { return d_points ? d_points->data() : nullptr; }

    //! What map_grid() knows of the grid's place on Earth, or null.
    const map_layout* layout() const { return d_layout.get(); }
    grid with_layout(std::shared_ptr<const map_layout> layout) const;

    vec3 position(int row, int col) const;

    //! The same grid with no height map or points: the part that tags and files carry.
    grid plane() const;

private:
    void set_shape(int64_t rows, int64_t cols);

    vec3 d_origin;
    vec3 d_row_step;
    vec3 d_col_step;
    int d_rows = 1;
    int d_cols = 1;
    std::shared_ptr<const height_field> d_heights;
    std::shared_ptr<const std::vector<vec3>> d_points;
    std::shared_ptr<const map_layout> d_layout;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/tags.h>

namespace gr::sar::bindings {
namespace {

using shape = std::array<int64_t, 2>;

grid lattice(vec3 origin,
             vec3 row_step,
             vec3 col_step,
             shape size,
             const std::optional<dense<double>>& heights)
{
    if (heights && (heights->ndim() != 2 || heights->shape(0) != size[0] ||
                    heights->shape(1) != size[1]))
        throw py::value_error("the height map must have the grid's shape");
    return { origin,  row_step, col_step,
             size[0], size[1],  heights ? to_vector(*heights) : std::vector<double>() };
}

grid scattered(const dense<double>& points)
{
    if (points.ndim() != 3 || points.shape(2) != 3)
        throw py::value_error("a grid of points must have the shape (rows, columns, 3)");
    const auto* first = reinterpret_cast<const vec3*>(points.data());
    return { { first, first + points.size() / 3 }, points.shape(0), points.shape(1) };
}

dense<double> positions(const grid& pixels)
{
    dense<double> result({ pixels.rows(), pixels.cols(), 3 });
    auto* out = reinterpret_cast<vec3*>(result.mutable_data());
    for (int row = 0; row < pixels.rows(); ++row)
        for (int col = 0; col < pixels.cols(); ++col)
            *out++ = pixels.position(row, col);
    return result;
}

} // namespace

void bind_grid(py::module& m)
{
    py::class_<grid>(m,
                     "grid",
                     "Where pixels are: (r, c) is at origin + r*row_step + c*col_step, "
                     "raised along z by heights[r, c].")
        .def(py::init(&lattice),
             "origin"_a,
             "row_step"_a,
             "col_step"_a,
             "shape"_a,
             "heights"_a = py::none())
        .def_static("from_points",
                    &scattered,
                    "points"_a,
                    "Arbitrary points, of shape (rows, columns, 3).")
        .def_static(
            "north_up",
            [](shape size, double spacing, vec3 center) {
                return grid::north_up(center, spacing, size[0], size[1]);
            },
            "shape"_a,
            "spacing"_a,
            "center"_a = vec3(),
            "A level grid with `center` on pixel (rows // 2, columns // 2).")
        .def_readonly_static("max_side", &grid::max_side)
        .def_property_readonly("origin", &grid::origin)
        .def_property_readonly("row_step", &grid::row_step)
        .def_property_readonly("col_step", &grid::col_step)
        .def_property_readonly(
            "shape", [](const grid& g) { return std::pair(g.rows(), g.cols()); })
        .def_property_readonly("surface", &grid::surface)
        .def("positions",
             &positions,
             "Every pixel's position, of shape (rows, columns, 3).")
        .def(
            "position",
            [](const grid& g, int row, int col) {
                if (row < 0 || row >= g.rows() || col < 0 || col >= g.cols())
                    throw py::index_error("that pixel is not on the grid");
                return g.position(row, col);
            },
            "row"_a,
            "col"_a,
            "One pixel's.")
        .def(
            "to_pmt",
            [](const grid& g) {
                if (g.surface() != surface::plane)
                    throw py::value_error(
                        "a message cannot carry heights or points; use set_grid()");
                return tags::to_pmt(g);
            },
            "The message for a backprojector's `grid` port.")
        .def_static("from_pmt", &tags::to_grid, "value"_a)
        .def("__repr__", [](const grid& g) {
            return py::str("grid(origin={}, row_step={}, col_step={}, shape=({}, {}))")
                .format(g.origin(), g.row_step(), g.col_step(), g.rows(), g.cols());
        });
}

} // namespace gr::sar::bindings

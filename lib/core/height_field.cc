// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/height_field.h"

#include "core/memory_limit.h"
#include "core/parallel.h"

namespace gr::sar {

height_field::height_field(std::vector<double> table, int rows, int cols)
    : d_rows(rows), d_cols(cols), d_table(std::move(table))
{
    find_extremes(1, [this](int row, int col) { return at(row, col); });
}

height_field::height_field(const draped_lattice& lattice,
                           std::shared_ptr<const void> owner,
                           double base,
                           const height_function& checked)
    : d_rows(lattice.rows),
      d_cols(lattice.cols),
      d_lattice(lattice),
      d_owner(std::move(owner)),
      d_base(base)
{
    // Level ground is bilinear between knots, so a cell's extremes are at its corners.
    static_assert(draped_lattice::knot_gap % cell_side == 0);
    if (lattice.dem.heights)
        find_extremes(1, checked);
    else
        find_extremes(cell_side - 1, [this](int row, int col) { return at(row, col); });
}

double height_field::at(int row, int col) const
{
    return d_owner ? d_lattice.position(row, col).z - d_base
                   : d_table[static_cast<size_t>(row) * d_cols + col];
}

const double* height_field::table() const
{
    std::call_once(d_tabulated, [this] {
        if (!d_owner)
            return;
        require_memory(1.0 * d_rows * d_cols * sizeof(double), "the grid's heights");
        d_table.resize(static_cast<size_t>(d_rows) * d_cols);
        parallel_for(d_rows, 0, [this](int row) {
            for (int col = 0; col < d_cols; ++col)
                d_table[static_cast<size_t>(row) * d_cols + col] = at(row, col);
        });
    });
    return d_table.data();
}

void height_field::find_extremes(int stride, const height_function& height)
{
    const size_t across = divide_up(d_cols, cell_side);
    const int down = divide_up(d_rows, cell_side);
    d_extremes = { HUGE_VAL, -HUGE_VAL };
    d_cells.assign(across * down, d_extremes);
    parallel_for(down, 0, [&](int band) {
        for (size_t n = 0; n < across; ++n) {
            interval& cell = d_cells[band * across + n];
            for (int i = 0; i < cell_side; i += stride) {
                for (int j = 0; j < cell_side; j += stride) {
                    const double found =
                        height(std::min(band * cell_side + i, d_rows - 1),
                               std::min(static_cast<int>(n) * cell_side + j, d_cols - 1));
                    cell = cell.with({ found, found });
                }
            }
        }
    });
    for (const interval cell : d_cells)
        d_extremes = d_extremes.with(cell);
}

} // namespace gr::sar

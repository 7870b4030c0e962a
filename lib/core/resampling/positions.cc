// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/resampling/positions.h"
#include "core/address.h"
#include "core/resampling/plan.h"

#include <algorithm>

namespace gr::sar::resampling {
namespace {

//! Adds one row of a field to the positions.
struct row_adder {
    int row;
    int cols;
    double* positions;

    template <class Offset>
    void add(Offset at) const
    {
#pragma omp simd
        for (int col = 0; col < cols; ++col)
            positions[col] += at(col);
    }

    void operator()(double constant) const
    {
        add([constant](int /*col*/) { return constant; });
    }

    // Term by term, so that the loop over the columns is the inner one.
    void operator()(const polynomial2d& field) const
    {
        const polynomial_view view = view_of(field);
        std::vector<double> sums(cols);
        double* sum = sums.data();
        for (int b = field.cols - 1; b >= 0; --b) {
            double coefficient = 0;
            for (int a = field.rows() - 1; a >= 0; --a)
                coefficient = coefficient * view.u(row) +
                              field.coefficients[static_cast<size_t>(a) * field.cols + b];
#pragma omp simd
            for (int col = 0; col < cols; ++col)
                sum[col] = sum[col] * view.v(col) + coefficient;
        }
        add([sum](int col) { return sum[col]; });
    }

    void operator()(const table2d& field) const
    {
        const table_view view = view_of(field);
        add([&](int col) { return view.at(field.values.data(), row, col); });
    }

    template <class Value>
    void operator()(const shared_raster<Value>& field) const
    {
        const Value* values = field.values.get() + static_cast<size_t>(row) * cols;
        add([values](int col) { return values[col]; });
    }
};

} // namespace

void place_row(const affine_map& base,
               const offset_field& offsets,
               const float* streamed,
               int row,
               int cols,
               double* positions)
{
    const linear_map along{ base.start + base.per_row * row, base.per_col };
#pragma omp simd
    for (int col = 0; col < cols; ++col)
        positions[col] = along(col);
    const row_adder adder{ row, cols, positions };
    std::visit(adder, offsets);
    if (streamed)
        adder.add([streamed](int col) { return streamed[col]; });
}

row_range rows_read(const footprint& az, const double* y, int count)
{
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    for (int i = 0; i < count; ++i) {
        // Most positions lie between two that have been seen, and need no more thought.
        if ((y[i] < least || y[i] > most) && az.reads(y[i])) {
            least = std::min(least, y[i]);
            most = std::max(most, y[i]);
        }
    }
    if (least > most)
        return {};
    const row_range taps{ static_cast<int>(az.anchor(least)) - az.lead(),
                          static_cast<int>(az.anchor(most)) - az.lead() + az.taps };
    if (taps.first >= 0 && taps.end <= az.length)
        return taps;
    if (az.address == address_mode::clamp)
        return { std::max(taps.first, 0), std::min(taps.end, az.length) };
    if (az.address == address_mode::clamp_to_edge)
        return { address(az.address, taps.first, az.length),
                 address(az.address, taps.end - 1, az.length) + 1 };

    row_range read;
    for (int tap = taps.first; tap < std::min(taps.end, taps.first + 2 * az.length);
         ++tap) {
        const int row = address(az.address, tap, az.length);
        read = joined(read, { row, row + 1 });
    }
    return read;
}

row_range joined(row_range a, row_range b)
{
    if (a.empty() || b.empty())
        return a.empty() ? b : a;
    return { std::min(a.first, b.first), std::max(a.end, b.end) };
}

} // namespace gr::sar::resampling

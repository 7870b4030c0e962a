// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Polynomials and tables as the kernels read them: over pixels, and with their numbers
// kept apart, so that a view is the same on the host and the device.

#include "core/portable.h"

#include <cstddef>

namespace gr::sar::resampling {

//! Takes a row or a column to some other coordinate.
struct linear_map {
    double start = 0;
    double slope = 1;

    SAR_PORTABLE double operator()(double pixel) const { return start + slope * pixel; }

    //! This, and then (result - origin) / unit.
    linear_map measured_from(double origin, double unit) const
    {
        return { (start - origin) / unit, slope / unit };
    }
};

struct polynomial_view {
    size_t first; //!< Where its coefficients start among the numbers
    int rows;
    int cols;
    linear_map u;
    linear_map v;

    SAR_PORTABLE double at(const double* numbers, double y, double x) const
    {
        double sum = 0;
        for (int a = rows - 1; a >= 0; --a) {
            const double* coefficients = numbers + first + static_cast<size_t>(a) * cols;
            double row = coefficients[cols - 1];
            for (int b = cols - 2; b >= 0; --b)
                row = row * v(x) + coefficients[b];
            sum = sum * u(y) + row;
        }
        return sum;
    }
};

struct table_axis {
    int nodes = 0;
    linear_map node;

    //! A point between two nodes. Beyond the last, the weight passes 1.
    struct cell {
        int low;
        int high;
        double weight;
    };

    SAR_PORTABLE bool covers(double pixel) const
    {
        constexpr double slack = 1e-6; // so that rounding does not lose the end nodes
        return nodes == 1 || (node(pixel) >= -slack && node(pixel) <= nodes - 1 + slack);
    }

    SAR_PORTABLE cell cell_at(double pixel) const
    {
        if (nodes == 1)
            return { 0, 0, 0 };
        const double place = node(pixel);
        const int last = nodes - 2;
        const int low = place > 0 ? (place < last ? static_cast<int>(place) : last) : 0;
        return { low, low + 1, place - low };
    }
};

//! Its values come first among the numbers.
struct table_view {
    table_axis rows;
    table_axis cols;

    SAR_PORTABLE bool covers(double y, double x) const
    {
        return rows.covers(y) && cols.covers(x);
    }

    SAR_PORTABLE double at(const double* numbers, double y, double x) const
    {
        const table_axis::cell down = rows.cell_at(y);
        const table_axis::cell across = cols.cell_at(x);
        const auto along = [&](int row) {
            const double* values = numbers + static_cast<size_t>(row) * cols.nodes;
            return values[across.low] +
                   across.weight * (values[across.high] - values[across.low]);
        };
        const double above = along(down.low);
        return above + down.weight * (along(down.high) - above);
    }
};

} // namespace gr::sar::resampling

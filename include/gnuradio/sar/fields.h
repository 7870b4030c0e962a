// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Quantities that vary over an image: offsets, Doppler and carriers. Pairs are in the
// order (along the rows' axis, along the columns' axis): azimuth, then range.

#include <gnuradio/sar/api.h>

#include <array>
#include <functional>
#include <memory>
#include <vector>

namespace gr::sar {

//! The sum of coefficients[a * cols + b] u^a v^b,
//! where (u, v) = (point - center) / scale.
struct polynomial2d {
    //! Each costs a multiplication a pixel. All of an image's carriers count together.
    static constexpr size_t max_coefficients = 4096;

    std::vector<double> coefficients;
    int cols = 1;
    std::array<double, 2> center{ 0, 0 };
    std::array<double, 2> scale{ 1, 1 };

    int rows() const { return static_cast<int>(coefficients.size()) / cols; }
};

//! Bilinear between nodes: values[a * cols + b] is at first + (a, b) * step. It is
//! constant along an axis that has one node.
struct table2d {
    std::vector<double> values;
    int cols = 1;
    std::array<double, 2> first{ 0, 0 };
    std::array<double, 2> step{ 1, 1 };

    int rows() const { return static_cast<int>(values.size()) / cols; }
};

//! One value a pixel, row-major. It shares the memory.
template <class Value>
struct shared_raster {
    std::shared_ptr<const Value> values;
    int rows = 0;
    int cols = 0;
    //! In place of `values`: writes some rows when they are needed. It may throw.
    std::function<void(int first, int rows, Value* out)> read = {};
};

//! These throw std::invalid_argument on anything unusable. A table may hold NaN.
SAR_API void validate(const polynomial2d& polynomial);
SAR_API void validate(const table2d& table);

} // namespace gr::sar

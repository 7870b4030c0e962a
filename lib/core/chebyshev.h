// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Polynomials that stand in for a filter's weights, from -1/2 to 1/2 of a sample.

#include <gnuradio/sar/types.h>

#include <array>

namespace gr::sar {

//! A polynomial through a function's values here has nearly the least worst error.
template <size_t Terms>
std::array<double, Terms> chebyshev_nodes()
{
    std::array<double, Terms> nodes{};
    for (size_t n = 0; n < Terms; ++n)
        nodes[n] = 0.5 * std::cos(pi * (static_cast<double>(n) + 0.5) / Terms);
    return nodes;
}

//! That polynomial's coefficients, lowest first, by Newton's differences.
template <size_t Terms>
std::array<double, Terms> chebyshev_fit(std::array<double, Terms> values)
{
    const auto nodes = chebyshev_nodes<Terms>();
    constexpr int last = Terms - 1;
    for (int order = 1; order <= last; ++order)
        for (int i = last; i >= order; --i)
            values[i] = (values[i] - values[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int order = last - 1; order >= 0; --order)
        for (int i = order; i < last; ++i)
            values[i] -= nodes[order] * values[i + 1];
    return values;
}

} // namespace gr::sar

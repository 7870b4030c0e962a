// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Smoothing and unwrapping, for values that run along the pulses.

#include "core/complex_math.h"

#include <algorithm>
#include <vector>

namespace gr::sar::focusing {

using series = std::vector<double>;
using phasors = std::vector<std::complex<double>>;

inline double wrapped(double radians) { return 2 * pi * wrap(radians / (2 * pi)); }

//! A Gaussian mean of \p sigma items, in which the middle item counts \p own times.
template <class Value>
std::vector<Value>
smoothed(const std::vector<Value>& values, double sigma, double own = 1)
{
    const auto reach = static_cast<int>(2.5 * sigma);
    const auto count = static_cast<int>(values.size());
    series weights;
    for (int n = -reach; n <= reach; ++n)
        weights.push_back(n == 0 ? own : std::exp(-0.5 * n * n / (sigma * sigma)));

    std::vector<Value> result(count);
    for (int n = 0; n < count; ++n) {
        Value sum = 0;
        double total = 0;
        for (int k = std::max(n - reach, 0); k <= std::min(n + reach, count - 1); ++k) {
            sum += weights[k - n + reach] * values[k];
            total += weights[k - n + reach];
        }
        result[n] = sum / total;
    }
    return result;
}

inline series unwrapped_phase(const phasors& values)
{
    series phase;
    double last = 0;
    for (const auto& value : values)
        phase.push_back(last += wrapped(std::arg(value) - last));
    return phase;
}

//! The value that \p share of them are under.
inline double quantile(series values, double share)
{
    const auto found = values.begin() +
                       static_cast<ptrdiff_t>(share * static_cast<double>(values.size()));
    std::nth_element(values.begin(), found, values.end());
    return *found;
}

inline double median(series values) { return quantile(std::move(values), 0.5); }

//! The weighted least-squares fit of a + b x to y.
struct straight_line {
    double mean_x = 0;
    double mean_y = 0;
    double slope = 0;
    double mean_square_residual = 0;

    //! No weights are equal ones.
    straight_line(const series& x, const series& y, const series& weights = {})
    {
        const auto mean = [&](auto term) {
            double sum = 0;
            double total = 1e-300;
            for (size_t n = 0; n < x.size(); ++n) {
                const double weight = weights.empty() ? 1 : weights[n];
                sum += weight * term(n);
                total += weight;
            }
            return sum / total;
        };
        mean_x = mean([&](size_t n) { return x[n]; });
        mean_y = mean([&](size_t n) { return y[n]; });
        slope = mean([&](size_t n) { return (x[n] - mean_x) * (y[n] - mean_y); }) /
                (mean([&](size_t n) { return std::pow(x[n] - mean_x, 2); }) + 1e-300);
        mean_square_residual =
            mean([&](size_t n) { return std::pow(y[n] - (*this)(x[n]), 2); });
    }

    double operator()(double x) const { return mean_y + slope * (x - mean_x); }
};

} // namespace gr::sar::focusing

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <vector>

namespace gr::sar {

//! In two variables. With no terms it is 0.
struct polynomial_2d {
    static constexpr int max_power = 64;

    struct term {
        int x_power;
        int y_power;
        double factor;
    };

    std::vector<term> terms;

    double operator()(double x, double y) const
    {
        double sum = 0;
        for (const term& each : terms) {
            double product = each.factor;
            for (int n = 0; n < each.x_power; ++n)
                product *= x;
            for (int n = 0; n < each.y_power; ++n)
                product *= y;
            sum += product;
        }
        return sum;
    }
};

} // namespace gr::sar

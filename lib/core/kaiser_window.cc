// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/kaiser_window.h"

#include <boost/math/special_functions/bessel.hpp>

#include <algorithm>
#include <cmath>

namespace gr::sar {
namespace {

double bessel_i0(double x)
{
    namespace policies = boost::math::policies;
    using in_double = policies::policy<policies::promote_double<false>>;
    return boost::math::cyl_bessel_i(0, x, in_double());
}

} // namespace

kaiser_window::kaiser_window(double beta) : d_beta(beta), d_peak(bessel_i0(beta)) {}

double kaiser_window::operator()(double place) const
{
    return bessel_i0(d_beta * std::sqrt(std::max(0.0, 1 - place * place))) / d_peak;
}

} // namespace gr::sar

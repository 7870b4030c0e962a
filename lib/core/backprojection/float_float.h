// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/portable.h"

namespace gr::sar::bp {

/*!
 * \brief A number held as the sum of two floats: 48 bits with no double arithmetic.
 *
 * Results are not renormalised, so `low` can outgrow `high` after a cancellation. The
 * absolute error, which is what a range needs, stays that of the operands. Fast-math
 * flags and contraction into fused multiply-adds both break this code.
 */
struct float_float {
    float high;
    float low;

    float_float() = default;
    SAR_PORTABLE float_float(float high_part, float low_part)
        : high(high_part), low(low_part)
    {
    }
    SAR_PORTABLE explicit float_float(double value)
        : high(static_cast<float>(value)), low(static_cast<float>(value - high))
    {
    }
};

//! a * b and its rounding error.
SAR_PORTABLE float_float exact_product(float a, float b)
{
#ifdef __CUDA_ARCH__
    const float product = __fmul_rn(a, b);
#else
    const float product = a * b;
#endif
    return { product, ::fmaf(a, b, -product) };
}

SAR_PORTABLE float_float operator+(float_float a, float_float b)
{
    const float sum = a.high + b.high;
    const float b_part = sum - a.high;
    const float error = (a.high - (sum - b_part)) + (b.high - b_part);
    return { sum, error + (a.low + b.low) };
}

//! Knuth's sum is the general one; this takes fewer steps where neither is negative.
SAR_PORTABLE float_float add_positive(float_float a, float_float b)
{
    const float sum = a.high + b.high;
    const float error = ::fminf(a.high, b.high) - (sum - ::fmaxf(a.high, b.high));
    return { sum, error + (a.low + b.low) };
}

SAR_PORTABLE float_float operator-(float_float a, float_float b)
{
    return a + float_float(-b.high, -b.low);
}

//! \p b must be normalised, as a converted double is.
SAR_PORTABLE float_float operator*(float_float a, float_float b)
{
    const float_float p = exact_product(a.high, b.high);
    return { p.high, ::fmaf(a.low, b.high, ::fmaf(a.high, b.low, p.low)) };
}

SAR_PORTABLE bool operator>=(float_float a, float_float b)
{
    return a.high - b.high >= b.low - a.low;
}

SAR_PORTABLE float_float square(float_float a)
{
    const float_float p = exact_product(a.high, a.high);
    return { p.high, ::fmaf(a.low, ::fmaf(2, a.high, a.low), p.low) };
}

SAR_PORTABLE float_float root(float_float a)
{
    // Two Newton steps: the first rounds the estimate properly, the second is the rest.
    const float rounded = ::fmaxf(a.high + a.low, 1e-30F);
    const float inverse = fast_rsqrt(rounded);
    const float half_inverse = 0.5F * inverse;
    const float estimate = rounded * inverse;
    const float high =
        ::fmaf(::fmaf(-estimate, estimate, rounded), half_inverse, estimate);
    return { high, (::fmaf(-high, high, a.high) + a.low) * half_inverse };
}

using sar::wrap;

SAR_PORTABLE float wrap(float_float turns) { return wrap(turns.high) + turns.low; }

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The geometry of the per-pixel kernels: where one pixel falls in one profile, in any of
// the precisions. It makes no assumption about the scene.

#include "core/backprojection/float_float.h"
#include "core/backprojection/staged_pulse.h"
#include <gnuradio/sar/backprojection.h>

namespace gr::sar::bp {

//! \p Range carries distances; \p Value carries fractions of a bin or a turn, and sums.
template <class Range, class Value>
struct arithmetic {
    using range = Range;
    using value = Value;
};

//! Calls \p use with the arithmetic of \p chosen, where `automatic` stands for `mixed`.
template <class Use>
void with_arithmetic(precision chosen, Use use)
{
    if (chosen == precision::float64)
        use(arithmetic<double, double>());
    else if (chosen == precision::float_float)
        use(arithmetic<float_float, float>());
    else if (chosen == precision::float32)
        use(arithmetic<float, float>());
    else
        use(arithmetic<double, float>());
}

template <class T>
SAR_PORTABLE T square(T a)
{
    return a * a;
}

template <class T>
SAR_PORTABLE T add_positive(T a, T b)
{
    return a + b;
}

SAR_PORTABLE float root(float a) { return ::sqrtf(a); }

SAR_PORTABLE double root(double a)
{
#ifdef __CUDA_ARCH__
    // A float-grade estimate and two Newton steps: sqrt() without its special cases.
    double inverse;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(a + 1e-60));
    const double half_inverse = 0.5 * inverse;
    double result = a * inverse;
    result = fma(fma(-result, result, a), half_inverse, result);
    return fma(fma(-result, result, a), half_inverse, result);
#else
    return std::sqrt(a);
#endif
}

template <class Range>
struct point {
    Range x;
    Range y;
    Range z;

    SAR_PORTABLE static point from(vec3 p)
    {
        return { Range(p.x), Range(p.y), Range(p.z) };
    }
    SAR_PORTABLE point operator-(const point& b) const
    {
        return { x - b.x, y - b.y, z - b.z };
    }
    SAR_PORTABLE Range dot(const point& b) const { return x * b.x + y * b.y + z * b.z; }
    SAR_PORTABLE Range length() const
    {
        return root(add_positive(add_positive(square(x), square(y)), square(z)));
    }
};

//! A pixel reads its profile at bin + fraction and turns the result by `turns`.
template <class Value>
struct hit {
    int bin;
    Value fraction;
    Value turns;
};

template <class Value, class Range>
SAR_PORTABLE hit<Value> split(Range position, int last_bin, bool lit, Value turns)
{
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Range, double>) {
        // Adding 1.5 * 2^52 leaves the floor in the low bits, with no slow conversion.
        constexpr double magic = 0x1.8p52;
        const double floored = __dadd_rd(position, magic);
        const auto bin = static_cast<unsigned>(__double2loint(floored));
        const bool inside =
            lit & (__double2hiint(floored) == __double2hiint(magic)) & (bin < last_bin);
        return { inside ? static_cast<int>(bin) : nowhere,
                 static_cast<Value>(position - (floored - magic)),
                 turns };
    }
#endif
    const bool inside = lit & (position >= 0) & (position < Range(last_bin));
    const Range safe = inside ? position : Range(nowhere);
    const int bin = static_cast<int>(safe);
    return { bin, static_cast<Value>(safe - Range(bin)), turns };
}

template <class Value>
SAR_PORTABLE hit<float> split(float_float position, int last_bin, bool lit, float turns)
{
    // The rounded sum can be a bin too high.
    const float guess = ::floorf(position.high + position.low);
    const float rest = (position.high - guess) + position.low;
    const float whole = rest < 0 ? guess - 1 : guess;
    const bool inside = lit & (whole >= 0) & (whole < static_cast<float>(last_bin));
    return { inside ? static_cast<int>(whole) : nowhere,
             rest < 0 ? rest + 1 : rest,
             turns };
}

//! A staged pulse, rounded to one arithmetic.
template <class Arithmetic>
struct alignas(16) rounded_pulse {
    using range = typename Arithmetic::range;
    using value = typename Arithmetic::value;

    point<range> tx;
    range near_range;
    range bins_per_metre;
    range turns_per_metre;
    int last_bin;
    int offset;
    value near_turns;
    point<range> rx;
    point<range> axis;
    range cos_half_width;

    SAR_PORTABLE static rounded_pulse from(const staged_pulse& p)
    {
        return { point<range>::from(p.tx),
                 range(p.near_range),
                 range(p.bins_per_metre),
                 range(p.turns_per_metre),
                 p.bins - 1,
                 p.offset,
                 value(p.near_turns),
                 point<range>::from(p.rx),
                 point<range>::from(p.cone.axis),
                 range(p.cone.cos_half_width) };
    }

    //! \p General adds a separate receiver and the beam gate.
    template <bool General>
    SAR_PORTABLE hit<value> locate(const point<range>& pixel) const
    {
        const point<range> look = pixel - tx;
        range distance = look.length();
        bool lit = true;
        if constexpr (General) {
            lit = look.dot(axis) >= distance * cos_half_width;
            distance = (distance + (pixel - rx).length()) * range(0.5);
        }
        const range past_near = distance - near_range;
        const auto turns = static_cast<value>(wrap(past_near * turns_per_metre));
        return split<value>(
            past_near * bins_per_metre, last_bin, lit, turns + near_turns);
    }
};

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/complex_math.h"

namespace gr::sar::bp {

//! Lagrange's cubic through four samples, in powers of the distance past the second.
template <class Value>
struct cubic {
    Value c0;
    Value c1;
    Value c2;
    Value c3;

    SAR_PORTABLE static cubic through(Value before, Value low, Value high, Value after)
    {
        const Value c2 = Value(0.5) * (before + high) - low;
        const Value c3 = Value(1.0 / 6) * (after - before) + Value(0.5) * (low - high);
        return { low, high - low - c2 - c3, c2, c3 };
    }

    SAR_PORTABLE Value operator()(Value w) const
    {
        return ((c3 * w + c2) * w + c1) * w + c0;
    }
};

//! One part, real or imaginary, of a profile at \p w past the sample that \p low is in.
template <class Value, bool Cubic>
SAR_PORTABLE Value interpolate(Value before, Value low, Value high, Value after, Value w)
{
    if constexpr (Cubic)
        return cubic<Value>::through(before, low, high, after)(w);
    else
        return low + w * (high - low);
}

//! Adds a profile's value at \p fraction past \p sample, turned by the given angle.
//! \p Sample and \p Sum have members x and y.
template <bool Cubic, class Sample, class Value, class Sum>
SAR_PORTABLE void
add_turned(const Sample* sample, Value fraction, Value cos, Value sin, Sum& sum)
{
    const Sample low = sample[0];
    const Sample high = sample[1];
    const Sample before = Cubic ? sample[-1] : low;
    const Sample after = Cubic ? sample[2] : high;
    const auto re = interpolate<Value, Cubic>(before.x, low.x, high.x, after.x, fraction);
    const auto im = interpolate<Value, Cubic>(before.y, low.y, high.y, after.y, fraction);
    sum.x = sum.x + re * cos - im * sin;
    sum.y = sum.y + re * sin + im * cos;
}

} // namespace gr::sar::bp

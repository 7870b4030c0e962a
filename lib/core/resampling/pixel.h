// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// One output pixel, as the CPU and CUDA back ends both see it.

#include "core/address.h"
#include "core/resampling/scene.h"

namespace gr::sar::resampling {

//! Calls \p use with \p taps, which is 1 or even, as a compile-time constant.
template <int Taps = max_taps, class Use>
void with_taps(int taps, Use use)
{
    if (taps == Taps)
        use(std::integral_constant<int, Taps>());
    else if constexpr (Taps > 1)
        with_taps<(Taps > 2 ? Taps - 2 : 1)>(taps, use);
}

//! Where a pixel's taps are, and how they turn. Double precision ends here.
struct stencil {
    int top;
    int left;
    float az_fraction;
    float rg_fraction;
    float phase;      //!< Of the first row of taps, in turns
    float phase_step; //!< From one row to the next
};

template <bool Plain>
SAR_PORTABLE float weights_fraction(const scene& given, double fraction)
{
    const int steps = given.fraction_steps;
    if (Plain || steps == 0)
        return static_cast<float>(fraction);
    return fast_divide(static_cast<float>(static_cast<int>(fraction * steps)),
                       static_cast<float>(steps));
}

//! For a position that has a value, and the Doppler there. \p PlainTaps, if not 0,
//! promises a plain scene with so many taps. That only saves work.
template <int PlainTaps = 0>
SAR_PORTABLE stencil
stencil_for(const scene& given, double y, double x, int output_col, double doppler)
{
    constexpr bool plain = PlainTaps > 0;
    const int lead = plain ? (PlainTaps - 1) / 2 : given.az.lead();
    const whole_number row = rounded_down(plain ? y : y + given.az.rounding);
    const whole_number col = rounded_down(plain ? x : x + given.rg.rounding);
    double phase = doppler * (y - row.value + lead) + given.flattening_at(x, output_col);
    if constexpr (!plain)
        phase += given.carrier_at(y, x);
    return { row.index - lead,
             col.index - lead,
             weights_fraction<plain>(given, y - row.value),
             weights_fraction<plain>(given, x - col.value),
             static_cast<float>(wrap(phase)),
             static_cast<float>(wrap(-doppler)) };
}

template <bool Inner = false>
SAR_PORTABLE stencil stencil_at(const scene& given, double y, double x, int output_col)
{
    return stencil_for(given, y, x, output_col, given.doppler_at<Inner>(y, x));
}

SAR_PORTABLE bool is_inside(const scene& given, const stencil& taps)
{
    return given.az.is_inside(taps.top) && given.rg.is_inside(taps.left);
}

//! Sums any stencil, one tap at a time. The back ends have faster ways for those that lie
//! inside the image.
SAR_PORTABLE parts<float>
addressed_sum(const scene& given, const rows_view& input, const stencil& taps)
{
    const int count = given.az.taps;
    int cols[max_taps];
    float weights[max_taps];
    for (int b = 0; b < count; ++b) {
        cols[b] = address(given.rg.address, taps.left + b, given.rg.length);
        weights[b] = given.rg_weights.at(b, taps.rg_fraction);
    }
    const parts<float> step = float_phasor(taps.phase_step);
    parts<float> sum{};
    for (int a = count - 1; a >= 0; --a) {
        const int row = address(given.az.address, taps.top + a, given.az.length);
        parts<float> line{};
        for (int b = 0; b < count && row != outside_image; ++b)
            if (cols[b] != outside_image)
                line = plus_scaled(line, weights[b], input.row(row)[cols[b]]);
        sum = plus_scaled(
            product(sum, step), given.az_weights.at(a, taps.az_fraction), line);
    }
    return product(sum, float_phasor(taps.phase));
}

} // namespace gr::sar::resampling

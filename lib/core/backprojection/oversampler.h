// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/complex_math.h"
#include <gnuradio/sar/backprojection.h>

#include <vector>

namespace gr::sar::bp {

/*!
 * \brief The polyphase filter that refines a profile before it is interpolated.
 *
 * Fine bin k * factor + phase is the sum over i of weights[phase * taps + i] times bin
 * k - lead() + i. It depends on one pulse alone, so results do not depend on how pulses
 * fall into blocks.
 */
struct oversampler {
    int factor = 1; //!< 1 means that the profile is used as it is
    int taps = 1;
    std::vector<float> weights{ 1 };
    double occupancy = 0; //!< The band's share of the sample rate, if that was looked at

    int lead() const { return (taps - 1) / 2; }
};

//! Finds each pulse's oversampler, designing a new one only when the band has changed.
class oversampler_cache
{
public:
    explicit oversampler_cache(const backprojection_options& options);

    //! The same pointer for as long as pulses need the same filter.
    const std::shared_ptr<const oversampler>& for_pulse(const pulse& described);
    const std::shared_ptr<const oversampler>& for_occupancy(double share);

private:
    double d_goal;
    interpolation d_interpolation;
    double d_occupancy = -1;
    std::shared_ptr<const oversampler> d_filter;
};

//! One fine bin, from the `taps` samples at \p coarse. \p Sample has members x and y.
template <class Sample>
SAR_PORTABLE Sample filtered(const Sample* coarse, const float* weights, int taps)
{
    Sample sum{ 0, 0 };
    for (int i = 0; i < taps; ++i)
        sum = plus_scaled(sum, weights[i], coarse[i]);
    return sum;
}

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/kaiser_window.h"
#include "core/resampling/scene.h"
#include <gnuradio/sar/resampling.h>

#include <array>

namespace gr::sar::resampling {

//! An interpolation kernel along one axis, in double precision.
class kernel_weights
{
public:
    kernel_weights(resampling_kernel kind, int taps, double bandwidth);

    int taps() const { return d_taps; }

    //! How many steps it truncates a fraction to, or 0.
    int fraction_steps() const;

    //! The weights for a position \p fraction past the anchor.
    std::array<double, max_taps> at(double fraction) const;

    //! The same for the fast back ends, which truncate the fraction themselves.
    weight_polynomials fitted() const;

private:
    std::array<double, max_taps> untruncated(double fraction) const;
    double window(double distance) const;

    resampling_kernel d_kind;
    int d_taps;
    double d_shape; //!< The window's parameter
    kaiser_window d_kaiser;
    double d_peak = 1;
};

} // namespace gr::sar::resampling

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/types.h>

#include <array>
#include <vector>

namespace gr::sar::focusing {

//! Ranges are measured over groups of so many pulses, to rise above the clutter.
constexpr int group_pulses = 4;

//! What one group's echoes say of the range to one point.
struct range_measurement {
    vec3 look;     //!< From the point to the antenna
    double excess; //!< Metres over the range from the logged track, plus any constant
    double weight; //!< One over its variance
};

//! A bright point, whose place on the ground is fitted together with the track.
struct landmark {
    vec3 position;
    std::array<vec3, 2> axes;       //!< Along which it may move: in range, and across
    std::array<double, 2> expected; //!< Metres along those
    std::array<double, 2> spread;   //!< And how far from there it may well be
    std::vector<range_measurement> ranges; //!< By group
};

//! What a correction is like, in metres.
struct track_prior {
    double size;
    double bend; //!< The second difference from one knot of its spline to the next
};

constexpr int knot_pulses = 8;

/*!
 * \brief Finds the smooth correction d and each landmark's move e and constant c for
 * which
 *
 *     excess = look . (d - e) + c
 *
 * by least squares. The first \p settled corrections stay, and the landmarks are moved.
 */
void fit_track(std::vector<vec3>& corrections,
               int settled,
               std::vector<landmark>& landmarks,
               track_prior prior);

} // namespace gr::sar::focusing

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/track/rotation.h"
#include "core/track/trajectory.h"

namespace gr::sar {

/*!
 * \brief The rotation of the platform between the attitudes of a track.
 *
 * The turns from each attitude to the next are summed as vectors, and the sum follows a
 * trajectory. A steady turn is therefore exact, and no angle wraps.
 */
class attitude_curve
{
public:
    attitude_curve(const track& whole, std::optional<double> max_gap);

    //! A live one.
    explicit attitude_curve(std::optional<double> max_gap) : d_turned(max_gap) {}

    void append(const timed_attitude& next);

    bool empty() const { return d_rotations.empty(); }
    bool is_settled(double time) const { return empty() || d_turned.is_settled(time); }

    //! Nothing in a gap, or outside the attitudes.
    std::optional<rotation> at(double time) const;

private:
    fix take(const timed_attitude& next);

    std::deque<rotation> d_rotations; //!< One for each node of d_turned
    vec3 d_sum;
    trajectory d_turned;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/portable.h"
#include <gnuradio/sar/pulse.h>

namespace gr::sar {

//! The cone outside which a pulse adds nothing.
struct beam {
    vec3 axis; //!< A unit vector, or zero where nothing is gated
    double cos_half_width = -1;
    double sin_half_width = 0;

    beam() = default;
    beam(const pulse& described, double beamwidth);

    static void validate(double beamwidth);

    constexpr bool gates() const { return axis != vec3{}; }

    //! Whether the point \p look away from the transmitter is inside.
    bool lights(vec3 look) const
    {
        return !gates() || dot(look, axis) >= cos_half_width * length(look);
    }

    //! How far inside that point is, in metres; negative outside. It is never farther
    //! from 0 than the true distance.
    SAR_PORTABLE double depth(vec3 look) const
    {
        if (!gates())
            return HUGE_VAL;
        const vec3 aside = cross(look, axis);
        return sin_half_width * dot(look, axis) -
               cos_half_width * ::sqrt(dot(aside, aside));
    }
};

} // namespace gr::sar

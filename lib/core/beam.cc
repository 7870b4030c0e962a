// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/beam.h"
#include "core/require.h"
#include "core/vectors.h"

#include <algorithm>

namespace gr::sar {

void beam::validate(double beamwidth)
{
    require(beamwidth > 0 && beamwidth <= 360,
            "the beamwidth must be above 0 and at most 360 degrees, not {}",
            beamwidth);
}

beam::beam(const pulse& described, double beamwidth)
{
    if (beamwidth >= 360)
        return;
    require(length(described.boresight) > 0,
            "pulse {} has no boresight, which a beam gate needs; give one, or set the "
            "beamwidth to 360",
            described.index);
    axis = unit(described.boresight);
    // Round numbers put whole lines of pixels exactly on the edge, where each precision's
    // rounding would decide for itself. With this margin they are inside for all.
    constexpr double margin = 1e-9; // radians
    const double half_width = std::min(beamwidth * pi / 360 + margin, pi);
    cos_half_width = std::cos(half_width);
    sin_half_width = std::sin(half_width);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/types.h>

#include <vector>

namespace gr::sar {

struct target {
    vec3 position;
    std::complex<double> amplitude = 1;
};

//! What a simulated radar sees. Echoes do not fade with range.
struct simulated_scene {
    std::vector<target> targets;
    int64_t clutter_count = 0; //!< Random scatterers, in a level square about the origin
    double clutter_size = 100; //!< The square's side, in metres
    double clutter_amplitude = 0.1; //!< Of each, root mean square
    double noise = 0;               //!< In each sample, root mean square
    double beamwidth = 360;         //!< Degrees; targets outside the beam return nothing
    uint64_t seed = 0;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/waveform.h>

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

enum class second_channel {
    none,
    reference, //!< A copy of a pulsed radar's transmission
    sync       //!< +1 during each pulse's samples, and -1 between pulses
};

template <>
struct names<second_channel> {
    static constexpr auto what = "second channel";
    static constexpr std::array list{ "none", "reference", "sync" };
};

//! A radio that sends a waveform and samples without a break. Times are in seconds.
struct simulated_radio {
    sar::waveform waveform;
    double sample_rate = 0; //!< Of each channel
    int64_t samples = 0;    //!< That hold each pulse's echoes; the rest are only noise
    double pri = 0;         //!< From pulse to pulse; 0 leaves no gap
    sar::second_channel second_channel = second_channel::none;
    int64_t epoch = 0;         //!< The Unix time of the first sample
    double lead_in = 0;        //!< From the first sample to the first pulse
    double loopback_delay = 0; //!< By which a pulsed radar's echo and reference lag
    bool random_phase = false; //!< Whether a pulsed radar starts each pulse at any phase
    int phase_sign = -1;       //!< +1 conjugates the samples
    double range_bias = 0;     //!< Metres by which echoes read long, as through a cable
};

//! Where the antennas are for one pulse.
struct antenna_pose {
    vec3 tx;
    vec3 rx;
    vec3 boresight; //!< Needed only for a beamwidth
};

} // namespace gr::sar

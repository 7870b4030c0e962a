// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/setters.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

/*!
 * \brief Simulates the unbroken sample stream of a radar's radio.
 *
 * Pulse n starts lead_in + n * pri seconds after the first sample, which need not be on a
 * sample, and the antennas stand still during it. A second channel is interleaved with
 * the first, a0 b0 a1 b1, and has no noise. Real samples have no imaginary part.
 *
 * The first sample has UHD's tags: `rx_time`, `rx_rate` (of one channel) and `rx_freq`
 * (the carrier, or an FMCW ramp's start). There are no others. The track is flown `laps`
 * times, or for ever if that is 0, as fast as the flowgraph allows.
 */
class SAR_API raw_simulator_source : public stream_block, public scene_setters
{
public:
    using sptr = std::shared_ptr<raw_simulator_source>;

    static sptr make(simulated_radio radio,
                     std::vector<antenna_pose> track,
                     simulated_scene scene,
                     int64_t laps = 1);

    virtual void set_range_bias(double /*metres*/)
    {
        throw std::logic_error("this block's options cannot change");
    }
};

} // namespace gr::sar

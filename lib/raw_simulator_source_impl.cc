// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/simulation/raw_simulator.h"
#include "stream/radio_reports.h"
#include <gnuradio/sar/raw_simulator_source.h>

#include <utility>

namespace gr::sar {
namespace {

class raw_simulator_source_impl final : public raw_simulator_source
{
public:
    explicit raw_simulator_source_impl(raw_simulator simulator)
        : gr::block("raw_simulator_source", ports(0), ports(1)),
          d_simulator(std::move(simulator))
    {
    }

private:
    bool has_output() override { return d_simulator.has_samples(); }

    size_t give(output_span& out) override
    {
        // A restart, as by unlock(), empties GNU Radio's buffers and counts from 0 again.
        if (out.offset == 0) {
            if (d_sent % channels() != 0)
                d_sent += d_simulator.read(out.samples, 1); // The rest of a lost frame
            tag_start(out);
        }
        const size_t count = d_simulator.read(out.samples, out.room);
        d_sent += count;
        return count;
    }

    size_t channels() const
    {
        return d_simulator.radio().second_channel == second_channel::none ? 1 : 2;
    }

    void tag_start(output_span& out) const
    {
        const simulated_radio& radio = d_simulator.radio();
        const waveform& sent = radio.waveform;
        const double tuned =
            sent.start_frequency > 0 ? sent.start_frequency : sent.carrier;
        const size_t frames = d_sent / channels();
        const radio_time now = radio_time{ radio.epoch, 0 } +
                               static_cast<double>(frames) / radio.sample_rate;
        write_radio_tags({ now, radio.sample_rate, tuned }, out);
    }

    raw_simulator d_simulator;
    size_t d_sent = 0;
};

} // namespace

raw_simulator_source::sptr raw_simulator_source::make(simulated_radio radio,
                                                      std::vector<antenna_pose> track,
                                                      simulated_scene scene,
                                                      int64_t laps)
{
    return gnuradio::make_block_sptr<raw_simulator_source_impl>(
        raw_simulator(std::move(radio), std::move(track), std::move(scene), laps));
}

} // namespace gr::sar

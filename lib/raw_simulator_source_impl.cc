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
        if (!std::exchange(d_tagged, true))
            tag_start(out);
        return d_simulator.read(out.samples, out.room);
    }

    void tag_start(output_span& out) const
    {
        const simulated_radio& radio = d_simulator.radio();
        const waveform& sent = radio.waveform;
        const double tuned =
            sent.kind == waveform_kind::fmcw ? sent.start_frequency : sent.carrier;
        write_radio_tags({ radio_time{ radio.epoch, 0 }, radio.sample_rate, tuned }, out);
    }

    raw_simulator d_simulator;
    bool d_tagged = false;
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

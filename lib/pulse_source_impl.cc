// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include "stream/supply_streamer.h"
#include <gnuradio/sar/pulse_source.h>

namespace gr::sar {
namespace {

class memory_supply final : public pulse_supply
{
public:
    memory_supply(std::vector<complex> samples, sar::geometry described)
        : pulse_supply(std::move(described)),
          d_samples(std::move(samples)),
          d_length(geometry().collection.samples)
    {
        require(d_samples.size() == geometry().pulses.size() * d_length,
                "there are {} samples, but the geometry has {} pulses of {}",
                d_samples.size(),
                geometry().pulses.size(),
                d_length);
    }

    void read(size_t n, complex* out) override
    {
        std::copy_n(&d_samples[n * d_length], d_length, out);
    }

private:
    std::vector<complex> d_samples;
    size_t d_length;
};

} // namespace

pulse_source::sptr
pulse_source::make(std::vector<complex> samples, sar::geometry described, int64_t laps)
{
    return gnuradio::make_block_sptr<supplied_source<pulse_source>>(
        "pulse_source",
        std::make_unique<memory_supply>(std::move(samples), std::move(described)),
        laps);
}

} // namespace gr::sar

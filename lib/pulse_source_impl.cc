// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include "stream/supply_streamer.h"

#include <gnuradio/sar/pulse_source.h>

namespace gr::sar {

pulse_source::sptr
pulse_source::make(std::vector<complex> samples, sar::geometry described, int64_t laps)
{
    validate(described);
    require(samples.size() == described.pulses.size() * described.collection.samples,
            "there are {} samples, but the geometry has {} pulses of {}",
            samples.size(),
            described.pulses.size(),
            described.collection.samples);
    const auto owner = std::make_shared<const std::vector<complex>>(std::move(samples));
    pulse_batch whole;
    whole.geometry = std::move(described);
    whole.samples = owner->data();
    return make(pulse_store::of(std::move(whole), owner), laps);
}

pulse_source::sptr pulse_source::make(const pulse_store::sptr& store, int64_t laps)
{
    require(store != nullptr, "there is no store to stream");
    return gnuradio::make_block_sptr<supplied_source<pulse_source>>(
        "pulse_source", pulse_supply::of(store), laps);
}

} // namespace gr::sar

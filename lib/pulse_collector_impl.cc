// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/memory_limit.h"
#include "core/pulse_order.h"
#include "core/require.h"
#include "stream/pulse_reader.h"
#include <gnuradio/sar/pulse_collector.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <iterator>
#include <utility>

namespace gr::sar {
namespace {

class pulse_collector_impl final : public pulse_collector, private pulse_listener
{
public:
    pulse_collector_impl(int64_t keep, int64_t every, double interval)
        : gr::block("pulse_collector", ports(1), ports(0)),
          d_keep(keep),
          d_every(every),
          d_interval(interval)
    {
        require(keep >= 1, "keeping {} pulses is not possible; use 1 or more", keep);
        require(
            every >= 1, "one pulse in every {} is not possible; use 1 or more", every);
        require(std::isfinite(interval) && interval >= 0,
                "the interval, {} s, must be finite and not negative",
                interval);
    }

    std::vector<collected_pulse> take_pulses() override
    {
        const std::lock_guard lock(d_held_mutex);
        std::vector<collected_pulse> taken(std::make_move_iterator(d_held.begin()),
                                           std::make_move_iterator(d_held.end()));
        d_held.clear();
        return taken;
    }

    int64_t pulses() const override { return d_pulses; }
    int64_t dropped_pulses() const override { return d_dropped; }

private:
    size_t take(const input_span& in) override { return d_reader.read(in, *this); }
    void finish() override { d_reader.finish(); }

    bool on_collection(const collection& described) override
    {
        require_memory(static_cast<double>(d_keep) *
                           static_cast<double>(described.samples * sizeof(complex)),
                       fmt::format("{} pulses of {} samples", d_keep, described.samples));
        d_collection = described;
        d_last_kept.reset();
        d_stride.reset();
        d_order = {};
        d_lost_since_kept = 0;
        return true;
    }

    bool on_pulse(const pulse& described,
                  const complex* samples,
                  std::optional<int64_t> final_count) override
    {
        count_lost(d_order.take(described.index));
        ++d_pulses;
        if (starts_run(described))
            hold(described, samples);
        if (final_count)
            count_lost(d_order.missing_from(*final_count));
        return true;
    }

    void count_lost(int64_t lost)
    {
        d_dropped += lost;
        d_lost_since_kept += lost;
    }

    bool starts_run(const pulse& described)
    {
        if (!d_last_kept)
            return true;
        if (!d_stride)
            d_stride = stride_for(*d_last_kept, described);
        return described.index / *d_stride > d_last_kept->index / *d_stride;
    }

    int64_t stride_for(const pulse& first, const pulse& second) const
    {
        if (second.time <= first.time)
            return d_every;
        constexpr double longest = 1e12; // Fits an integer, however close the times are.
        const double in_interval = d_interval *
                                   static_cast<double>(second.index - first.index) /
                                   (second.time - first.time);
        return std::max<int64_t>(d_every, std::llround(std::min(in_interval, longest)));
    }

    void hold(const pulse& described, const complex* samples)
    {
        d_last_kept = described;
        collected_pulse kept{ d_collection,
                              described,
                              { samples, samples + d_collection.samples },
                              d_stride.value_or(d_every),
                              std::exchange(d_lost_since_kept, 0) };
        const std::lock_guard lock(d_held_mutex);
        if (static_cast<int64_t>(d_held.size()) == d_keep)
            d_held.pop_front();
        d_held.push_back(std::move(kept));
    }

    int64_t d_keep;
    int64_t d_every;
    double d_interval;

    pulse_reader d_reader;
    collection d_collection;
    std::optional<pulse> d_last_kept;
    std::optional<int64_t> d_stride;
    pulse_order d_order;
    int64_t d_lost_since_kept = 0;

    std::atomic<int64_t> d_pulses = 0;
    std::atomic<int64_t> d_dropped = 0;
    // Not the work mutex, which a block at full rate seldom lets go of.
    std::mutex d_held_mutex;
    std::deque<collected_pulse> d_held;
};

} // namespace

pulse_collector::sptr pulse_collector::make(int64_t keep, int64_t every, double interval)
{
    return gnuradio::make_block_sptr<pulse_collector_impl>(keep, every, interval);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/supply_streamer.h"
#include "core/checks.h"

#include <chrono>

namespace gr::sar {

supply_streamer::supply_streamer(std::unique_ptr<pulse_supply> supply, int64_t laps)
    : d_supply(std::move(supply)), d_laps(laps)
{
    validate_laps(laps);
    const std::vector<pulse>& pulses = geometry().pulses;
    if (!pulses.empty())
        d_lap_indices = std::max(pulses.back().index + 1,
                                 geometry().collection.expected_pulses.value_or(0));
    if (const auto count = static_cast<double>(pulses.size()); count > 1)
        d_lap_seconds = (pulses.back().time - pulses.front().time) * count / (count - 1);
    collection described = geometry().collection;
    described.expected_pulses =
        laps > 0 ? std::optional(laps * d_lap_indices) : std::nullopt;
    d_writer.begin(described);
}

bool supply_streamer::has_pulses() const
{
    return !geometry().pulses.empty() && (d_laps == 0 || d_lap < d_laps);
}

void supply_streamer::queue_next()
{
    pulse next = geometry().pulses[d_next];
    next.index += d_lap * d_lap_indices;
    next.time += static_cast<double>(d_lap) * d_lap_seconds;
    d_supply->read(d_next, d_writer.add(next));
    if (++d_next < geometry().pulses.size())
        return;
    d_next = 0;
    if (++d_lap == d_laps)
        d_writer.end(d_laps * d_lap_indices);
}

size_t supply_streamer::write(output_span& out)
{
    // Waking the next block costs as much as reading some 30,000 samples from a file.
    constexpr size_t plenty = 1 << 17;
    if (d_writer.waiting() == 0) {
        const auto samples = static_cast<size_t>(geometry().collection.samples);
        const size_t pulses = std::max<size_t>(std::min(out.room, plenty) / samples, 1);
        d_writer.add_in_place(out, pulses * samples);
        // A simulator can be slow, and Ctrl-C gets through only between calls.
        using clock = std::chrono::steady_clock;
        const auto deadline = clock::now() + std::chrono::milliseconds(50);
        for (size_t n = 0;
             n < pulses && has_pulses() && (n == 0 || clock::now() < deadline);
             ++n)
            queue_next();
    }
    return d_writer.write(out);
}

} // namespace gr::sar

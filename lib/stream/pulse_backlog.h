// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse.h>

#include <chrono>
#include <deque>
#include <utility>

namespace gr::sar {

//! Pulses that wait their turn, with their samples.
class pulse_backlog
{
public:
    using clock = std::chrono::steady_clock;

    struct entry {
        std::optional<collection> opens; //!< The aperture that it is the first of
        pulse described;
        std::optional<int64_t> final_count;
        std::vector<complex> samples;
        clock::time_point arrival;
    };

    //! The next pulse starts this aperture.
    void begin(const collection& described)
    {
        d_opens = described;
        d_length = described.samples;
    }

    void push(const pulse& described,
              const complex* samples,
              std::optional<int64_t> final_count)
    {
        d_spare.assign(samples, samples + d_length);
        d_entries.push_back({ std::exchange(d_opens, {}),
                              described,
                              final_count,
                              std::exchange(d_spare, {}),
                              clock::now() });
        d_bytes += bytes(d_entries.back());
    }

    entry pop()
    {
        entry first = std::move(d_entries.front());
        d_entries.pop_front();
        d_bytes -= bytes(first);
        return first;
    }

    //! The next pulse uses this memory, which is still in the cache.
    void recycle(entry used) { d_spare = std::move(used.samples); }

    bool empty() const { return d_entries.empty(); }
    bool is_full() const { return d_bytes >= size_t{ 512 } << 20; }
    entry& front() { return d_entries.front(); }

private:
    static size_t bytes(const entry& held)
    {
        return sizeof(entry) + held.samples.size() * sizeof(complex);
    }

    std::deque<entry> d_entries;
    size_t d_bytes = 0;
    std::optional<collection> d_opens;
    size_t d_length = 0;
    std::vector<complex> d_spare;
};

} // namespace gr::sar

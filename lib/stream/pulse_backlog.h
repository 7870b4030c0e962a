// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse.h>

#include <chrono>
#include <deque>
#include <utility>

namespace gr::sar {

/*!
 * \brief Pulses that wait their turn.
 *
 * Most leave during the call that brought them, so their samples are only borrowed until
 * keep() is called.
 */
class pulse_backlog
{
public:
    using clock = std::chrono::steady_clock;

    struct entry {
        std::optional<collection> opens; //!< The aperture that it is the first of
        pulse described;
        std::optional<int64_t> final_count;
        clock::time_point arrival;
        size_t length;
        const complex* borrowed;
        std::vector<complex> kept;

        const complex* samples() const { return borrowed ? borrowed : kept.data(); }

        void keep()
        {
            if (const complex* from = std::exchange(borrowed, nullptr))
                kept.assign(from, from + length);
        }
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
        d_entries.push_back({ std::exchange(d_opens, {}),
                              described,
                              final_count,
                              clock::now(),
                              d_length,
                              samples,
                              {} });
        d_bytes += bytes(d_entries.back());
    }

    entry pop()
    {
        entry first = std::move(d_entries.front());
        d_entries.pop_front();
        d_bytes -= bytes(first);
        return first;
    }

    //! Copies all the samples that are borrowed.
    void keep()
    {
        for (auto each = d_entries.rbegin();
             each != d_entries.rend() && each->borrowed != nullptr;
             ++each) {
            if (!d_spares.empty()) {
                each->kept = std::move(d_spares.back());
                d_spares.pop_back();
            }
            each->keep();
        }
    }

    //! Takes back the memory of one that was popped, as fresh memory is slow to fill.
    void recycle(entry used) { d_spares.push_back(std::move(used.kept)); }

    bool empty() const { return d_entries.empty(); }
    bool is_full() const { return d_bytes >= size_t{ 512 } << 20; }
    entry& front() { return d_entries.front(); }

private:
    static size_t bytes(const entry& held)
    {
        return sizeof(entry) + held.length * sizeof(complex);
    }

    std::deque<entry> d_entries;
    std::vector<std::vector<complex>> d_spares;
    size_t d_bytes = 0;
    std::optional<collection> d_opens;
    size_t d_length = 0;
};

} // namespace gr::sar

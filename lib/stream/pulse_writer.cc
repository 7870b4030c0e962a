// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/pulse_writer.h"
#include "core/host_memory.h"
#include "core/parallel.h"
#include <gnuradio/sar/tags.h>

#include <algorithm>
#include <utility>

namespace gr::sar {

void pulse_writer::begin(const collection& described)
{
    d_collection_tag = tags::to_pmt(described);
    d_length = described.samples;
}

complex* pulse_writer::add(const pulse& described)
{
    if (d_collection_tag)
        d_tags.push_back(
            { d_filled, tags::collection_key(), std::exchange(d_collection_tag, {}) });
    d_tags.push_back({ d_filled, tags::pulse_key(), tags::to_pmt(described) });
    d_filled += d_length;
    if (d_filled <= d_room) {
        d_in_output = d_filled;
        return d_output + (d_filled - d_length);
    }
    d_samples.resize(std::max(d_samples.size(), d_filled - d_in_output));
    return &d_samples[d_filled - d_in_output - d_length];
}

void pulse_writer::add(const pulse& described, const complex* samples)
{
    complex* to = add(described);
    const std::less_equal<> precedes;
    if (d_filled <= d_room && d_input && precedes(d_input->samples, samples) &&
        precedes(samples + d_length, d_input->samples + d_input->count))
        d_due.push_back({ samples, d_length, to });
    else
        std::copy_n(samples, d_length, to);
}

void pulse_writer::withdraw()
{
    d_room = 0;
    d_input = nullptr;
    parallel_for(
        static_cast<int>(d_due.size()),
        relay_threads(d_due.size() * d_length * sizeof(complex)),
        [this](int n) { std::copy_n(d_due[n].from, d_due[n].count, d_due[n].to); });
    d_due.clear();
}

void pulse_writer::end(int64_t pulse_count)
{
    d_tags.push_back({ d_filled - 1, tags::end_key(), pmt::from_long(pulse_count) });
}

size_t pulse_writer::write(output_span& out)
{
    const size_t count = std::min(waiting(), out.room);
    const size_t there = d_written == 0 ? d_in_output : 0;
    std::copy_n(d_samples.data() + (d_written + there - d_in_output),
                count - there,
                out.samples + there);
    for (; !d_tags.empty() && d_tags.front().sample < d_written + count;
         d_tags.pop_front())
        out.tag(
            d_tags.front().sample - d_written, d_tags.front().key, d_tags.front().value);
    d_written += count;
    if (d_written == d_filled)
        d_written = d_filled = d_in_output = 0;
    return count;
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/leftovers.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>

#include <gnuradio/buffer_reader.h>

#include <algorithm>
#include <cmath>

namespace gr::sar {

size_t leftovers::restart(const gr::block& reader, int port)
{
    const bool is_rewired = !d_links.empty() && d_links.front().owner != reader.detail();
    const size_t lost = is_rewired ? gather() : 0;

    d_parts = reader.input_signature()->sizeof_stream_item(port) / sizeof(float);
    d_links = { { reader.detail(), port, true } };
    for (;;) {
        const link last = d_links.back();
        const block_sptr writer = last.owner->input(last.port)->buffer()->link();
        if (dynamic_cast<stream_block*>(writer.get()) || writer->detail()->ninputs() != 1)
            return lost;
        const bool copies = writer->name() == "throttle";
        d_links.push_back({ writer->detail(), 0, last.is_unchanged && copies });
    }
}

size_t leftovers::gather()
{
    size_t lost = 0;
    std::optional<uint64_t> passed_on;
    for (const link& each : d_links) {
        const buffer_reader_sptr reader = each.owner->input(each.port);
        // Past a block that changes the rate there is no telling what would have come.
        if (!reader || passed_on.value_or(reader->nitems_read()) != reader->nitems_read())
            break;
        gr::buffer& items = *reader->buffer();
        const gr::thread::scoped_lock lock(*items.mutex());
        const uint64_t first = reader->nitems_read();
        passed_on = items.nitems_written();
        if (const size_t count = *passed_on - first; count > 0) {
            run unread{ std::vector<float>(count * d_parts, NAN),
                        count,
                        first,
                        {},
                        !each.is_unchanged || items.get_mapping_type() !=
                                                  buffer_mapping_type::double_mapped };
            if (unread.is_lost)
                lost += count;
            else
                std::copy_n(static_cast<const float*>(reader->read_pointer()),
                            unread.parts.size(),
                            unread.parts.begin());
            for (auto tag = items.get_tags_lower_bound(first);
                 tag != items.get_tags_end();
                 ++tag)
                unread.tags.push_back(tag->second);
            d_runs.push_back(std::move(unread));
        }
        if (items.done()) // As after a Head, nothing more was to come.
            break;
    }
    return lost;
}

input_span leftovers::front() const
{
    const run& next = d_runs.front();
    input_span in{ nullptr, next.count - next.used, next.offset + next.used, {} };
    const float* first = &next.parts[next.used * d_parts];
    if (d_parts == 1)
        in.values = first;
    else
        in.samples = reinterpret_cast<const complex*>(first);
    std::copy_if(next.tags.begin(),
                 next.tags.end(),
                 std::back_inserter(in.tags),
                 [&](const tag_t& tag) { return tag.offset - in.offset < in.count; });
    in.is_lost = next.is_lost;
    return in;
}

void leftovers::consume(size_t count)
{
    run& next = d_runs.front();
    next.used += count;
    if (next.used == next.count)
        d_runs.pop_front();
}

} // namespace gr::sar

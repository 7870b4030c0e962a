// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/leftovers.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>

#include <gnuradio/buffer_reader.h>

#include <algorithm>
#include <cmath>

namespace gr::sar {
namespace {

//! The stock block that has written one sample here for each of its one input's, or null.
block_sptr stock_relay_to(const buffer_sptr& items)
{
    block_sptr writer;
    try {
        writer = items->link();
    } catch (const std::bad_weak_ptr&) { // It went with an earlier flowgraph.
        return nullptr;
    }
    const block_detail_sptr links = writer->detail();
    const bool relays = dynamic_cast<stream_block*>(writer.get()) == nullptr &&
                        writer->relative_rate() == 1 && links && links->ninputs() == 1 &&
                        links->input(0) && links->output(0) == items &&
                        links->input(0)->nitems_read() == items->nitems_written();
    return relays ? writer : nullptr;
}

} // namespace

size_t leftovers::gather(buffer_reader_sptr reader)
{
    d_parts = reader->get_sizeof_item() / sizeof(float);
    size_t lost = 0;
    for (bool is_lost = false;;) {
        const buffer_sptr items = reader->buffer();
        const size_t count = items->nitems_written() - reader->nitems_read();
        is_lost =
            is_lost || items->get_mapping_type() != buffer_mapping_type::double_mapped;
        if (count > 0)
            add(*reader, count, is_lost);
        lost += is_lost ? count : 0;
        const block_sptr relay = stock_relay_to(items);
        if (!relay || items->done()) // As after a Head, nothing more was to come.
            return lost;
        // What any other block would have made of its input is not known.
        is_lost = is_lost || relay->name() != "throttle";
        reader = relay->detail()->input(0);
    }
}

void leftovers::add(buffer_reader& reader, size_t count, bool is_lost)
{
    const uint64_t first = reader.nitems_read();
    run unread{ std::vector<float>(count * d_parts, NAN), count, first, {}, is_lost };
    if (!is_lost)
        std::copy_n(static_cast<const float*>(reader.read_pointer()),
                    unread.parts.size(),
                    unread.parts.begin());
    gr::buffer& items = *reader.buffer();
    std::transform(items.get_tags_lower_bound(first),
                   items.get_tags_lower_bound(first + count),
                   std::back_inserter(unread.tags),
                   [](const auto& entry) { return entry.second; });
    d_runs.push_back(std::move(unread));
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
                 [&](const tag_t& tag) { return tag.offset >= in.offset; });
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

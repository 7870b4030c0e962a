// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/require.h"
#include <gnuradio/tags.h>

#include <vector>

namespace gr::sar {

using tag_iterator = std::vector<tag_t>::const_iterator;

//! The value of the tag with \p key at \p offset, or null.
//! No tag from \p first on may be earlier than \p offset.
inline pmt::pmt_t
find_tag(tag_iterator first, tag_iterator end, uint64_t offset, const pmt::pmt_t& key)
{
    for (; first != end && first->offset == offset; ++first)
        if (pmt::eq(first->key, key))
            return first->value;
    return nullptr;
}

inline pmt::pmt_t
require_tag(tag_iterator first, tag_iterator end, uint64_t offset, const pmt::pmt_t& key)
{
    pmt::pmt_t value = find_tag(first, end, offset, key);
    if (!value)
        refuse("the {} tag is missing at sample {}; ZeroMQ blocks need pass_tags=True, "
               "and a plain stream of pulses needs range_ingest with a geometry",
               pmt::symbol_to_string(key),
               offset);
    return value;
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/work_queue.h"

#include <map>

namespace gr::sar {

//! Windows in a queue's memory. Where frequencies vary by pulse, a band flickers between
//! a few widths, and a window costs far more than the transform.
template <class Key, class Value>
class table_cache
{
public:
    explicit table_cache(work_queue& queue) : d_queue(queue) {}

    //! \p make returns the table's values, if it is not known yet.
    template <class Make>
    const Value* find(const Key& key, Make make)
    {
        work_array<Value>& table = d_tables[key];
        if (!table.data()) {
            const std::vector<Value> values = make();
            table.upload(d_queue, values);
            d_values += values.size();
        }
        return table.data();
    }

    //! Between batches, when no table is wanted.
    void trim()
    {
        if (d_values > size_t{ 1 } << 22) {
            d_tables.clear();
            d_values = 0;
        }
    }

private:
    work_queue& d_queue;
    std::map<Key, work_array<Value>> d_tables;
    size_t d_values = 0;
};

} // namespace gr::sar

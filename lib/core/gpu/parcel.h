// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/gpu/runtime.h"

#include <map>
#include <vector>

namespace gr::sar::gpu {

//! Many arrays that go to the device in a single copy.
class parcel
{
public:
    //! Empties it, once the last copy has left the host.
    void begin();

    //! The arrays must stay as they are until they have been sent and found.
    template <class... Items>
    void add(const std::vector<Items>&... arrays)
    {
        (add_bytes(arrays.data(), arrays.size() * sizeof(Items)), ...);
    }

    //! Packs the arrays on some threads, and queues the copy.
    void send(const stream& queue, int threads);

    //! Where an array that was sent will be on the device.
    template <class Item>
    const Item* find(const std::vector<Item>& array) const
    {
        return array.empty() ? nullptr
                             : reinterpret_cast<const Item*>(d_device.data() +
                                                             d_offsets.at(array.data()));
    }

private:
    struct piece {
        const char* from;
        size_t bytes;
        size_t offset;
    };

    void add_bytes(const void* from, size_t bytes);

    std::vector<piece> d_pieces;
    std::map<const void*, size_t> d_offsets;
    size_t d_bytes = 0;
    std::shared_ptr<void> d_host;
    buffer<char> d_device;
    event d_sent;
};

} // namespace gr::sar::gpu

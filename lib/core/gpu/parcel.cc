// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/parcel.h"

#include "core/gpu/pinned.h"
#include "core/parallel.h"
#include "core/portable.h"

#include <algorithm>

namespace gr::sar::gpu {

void parcel::begin()
{
    d_sent.synchronize();
    d_pieces.clear();
    d_offsets.clear();
    d_bytes = 0;
}

// Most arrays are too short for parallel_copy(), so the threads share out all at once.
void parcel::add_bytes(const void* from, size_t bytes)
{
    constexpr size_t alignment = 16;
    constexpr size_t piece_bytes = 1 << 17;
    d_offsets[from] = d_bytes;
    for (size_t first = 0; first < bytes; first += piece_bytes)
        d_pieces.push_back({ static_cast<const char*>(from) + first,
                             std::min(piece_bytes, bytes - first),
                             d_bytes + first });
    d_bytes += divide_up(bytes, alignment) * alignment;
}

void parcel::send(const stream& queue, int threads)
{
    if (d_bytes > d_device.size()) {
        d_device.grow(d_bytes);
        d_host = borrow_pinned(d_device.size());
    }
    auto* const packed = static_cast<char*>(d_host.get());
    parallel_for(static_cast<int>(d_pieces.size()), threads, [&](int n) {
        const piece& each = d_pieces[n];
        std::copy_n(each.from, each.bytes, packed + each.offset);
    });
    queue.copy(d_device.data(), packed, d_bytes);
    queue.record(d_sent);
}

} // namespace gr::sar::gpu

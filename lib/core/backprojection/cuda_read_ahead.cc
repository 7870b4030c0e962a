// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/cuda_read_ahead.h"

#include <algorithm>
#include <utility>

namespace gr::sar::bp {

void read_ahead::read(size_t first, size_t count, float2* out, const gpu::stream& stream)
{
    for (const size_t end = first + count; first < end;) {
        const size_t number = first / chunk_pixels;
        const size_t next = (number + 1) * chunk_pixels;
        const chunk& held = fetch(number, stream);
        if (next < d_pixels)
            fetch(number + 1, stream);
        held.arrived.synchronize();
        const size_t some = std::min(end, next) - first;
        out = std::copy_n(held.pixels.data() + first % chunk_pixels, some, out);
        first += some;
    }
}

void read_ahead::forget()
{
    for (chunk& each : d_chunks)
        each.number = nothing;
}

const read_ahead::chunk& read_ahead::fetch(size_t number, const gpu::stream& stream)
{
    chunk& place = d_chunks[number % d_chunks.size()];
    if (std::exchange(place.number, number) != number) {
        const size_t first = number * chunk_pixels;
        stream.copy(place.pixels.data(),
                    d_image + first,
                    std::min(chunk_pixels, d_pixels - first));
        stream.record(place.arrived);
    }
    return place;
}

} // namespace gr::sar::bp

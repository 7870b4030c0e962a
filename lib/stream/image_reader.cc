// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/image_reader.h"
#include "core/host_memory.h"
#include "core/memory_limit.h"

#include <fmt/format.h>

#include <algorithm>

namespace gr::sar {

void image_reader::require_room_for(size_t pixels)
{
    require_memory(static_cast<double>(pixels) * sizeof(complex),
                   fmt::format("an image of {} pixels", pixels));
}

void image_reader::read(const input_span& in,
                        const std::function<void(image&)>& on_image,
                        const diversion& divert)
{
    std::vector<complex>& pixels = d_image.pixels;
    for (size_t used = 0; used < in.count;) {
        const image_piece piece = d_splitter.next(in, used);
        if (divert && (in.values ? divert(piece, in.values + used)
                                 : divert(piece, in.samples + used))) {
            used += piece.count;
            continue;
        }
        if (piece.starts()) {
            d_image.info = piece.info;
            d_image.type = in.values ? item_type::float32 : item_type::complex64;
            d_filled = 0;
            if (pixels.capacity() < piece.info.grid.size())
                require_room_for(piece.info.grid.size());
            reserve_pixels(pixels, piece.info.grid.size());
        }
        // A copy over pixels that exist is memcpy's, and quicker than an insertion.
        pixels.resize(std::max(pixels.size(), d_filled + piece.count));
        if (in.values)
            std::copy_n(in.values + used, piece.count, pixels.data() + d_filled);
        else
            parallel_copy(in.samples + used,
                          piece.count * sizeof(complex),
                          pixels.data() + d_filled,
                          block_copy_threads());
        d_image.info.complete = d_image.info.complete && !in.is_lost;
        d_filled += piece.count;
        used += piece.count;
        if (piece.ends()) {
            pixels.resize(d_filled);
            on_image(d_image);
        }
    }
}

void image_reader::reserve(size_t pixels)
{
    require_room_for(pixels);
    reserve_pixels(d_image.pixels, pixels);
    d_image.pixels.resize(std::max(d_image.pixels.size(), pixels));
}

} // namespace gr::sar

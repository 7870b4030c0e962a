// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/gpu/runtime.h"

#include <array>

namespace gr::sar::bp {

//! Brings an image from the device to ordinary memory in order. Each chunk crosses the
//! bus while the one before is being copied out, which a plain copy would wait for.
class read_ahead
{
public:
    //! Fewer pixels than this are not worth fetching a chunk for.
    static constexpr size_t least = 1 << 12;

    read_ahead(const float2* image, size_t pixels) : d_image(image), d_pixels(pixels) {}

    void read(size_t first, size_t count, float2* out, const gpu::stream& stream);

    //! For when the image changes.
    void forget();

private:
    static constexpr size_t chunk_pixels = 1 << 17;
    static constexpr size_t nothing = ~size_t{ 0 };

    struct chunk {
        gpu::buffer<float2> pixels{ gpu::place::pinned_host, chunk_pixels };
        gpu::event arrived;
        size_t number = nothing;
    };

    const chunk& fetch(size_t number, const gpu::stream& stream);

    const float2* d_image;
    size_t d_pixels;
    std::array<chunk, 2> d_chunks;
};

} // namespace gr::sar::bp

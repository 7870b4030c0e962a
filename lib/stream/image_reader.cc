// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/image_reader.h"
#include "core/memory_limit.h"
#include "stream/tag_checks.h"
#include <gnuradio/sar/tags.h>

#include <algorithm>

namespace gr::sar {
namespace {

void require_room_for(size_t pixels)
{
    require_memory(static_cast<double>(pixels) * sizeof(complex),
                   fmt::format("an image of {} pixels", pixels));
}

} // namespace

void image_reader::read(const input_span& in, const std::function<void(image&)>& on_image)
{
    std::vector<complex>& pixels = d_image.pixels;
    auto tag = in.tags.begin();
    for (size_t used = 0; used < in.count;) {
        if (!d_tag) {
            d_tag = require_tag(tag, in.tags.end(), in.offset + used, tags::image_key());
            d_image.info = tags::to_image_info(d_tag);
            pixels.clear();
            if (pixels.capacity() < d_image.info.grid.size())
                require_room_for(d_image.info.grid.size());
            pixels.reserve(d_image.info.grid.size());
        }
        const size_t count =
            std::min(d_image.info.grid.size() - pixels.size(), in.count - used);
        pixels.insert(pixels.end(), in.samples + used, in.samples + used + count);
        used += count;
        // File Meta repeats the tag wherever it starts a segment.
        for (; tag != in.tags.end() && tag->offset < in.offset + used; ++tag)
            require(!pmt::eq(tag->key, tags::image_key()) ||
                        tags::to_image_info(tag->value).frame == d_image.info.frame,
                    "a sar_image tag is misplaced at sample {}, inside image {}; no "
                    "block between gr-sar's "
                    "may add or drop samples",
                    tag->offset,
                    d_image.info.frame);
        if (pixels.size() == d_image.info.grid.size()) {
            d_tag = nullptr;
            on_image(d_image);
        }
    }
}

void image_reader::finish() const
{
    require(!d_tag,
            "the stream is cut short: image {} has {} of its {} pixels",
            d_image.info.frame,
            d_image.pixels.size(),
            d_image.info.grid.size());
}

void image_reader::reserve(size_t pixels)
{
    require_room_for(pixels);
    const size_t held = d_image.pixels.size();
    d_image.pixels.resize(std::max(held, pixels));
    d_image.pixels.resize(held);
}

} // namespace gr::sar

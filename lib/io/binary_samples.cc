// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/binary_samples.h"
#include "io/capture_checks.h"

#include <algorithm>

namespace gr::sar::io {

binary_samples::binary_samples(file_bytes data, const binary_layout& layout)
    : d_data(std::move(data)), d_format(*layout.format)
{
    const int64_t size = d_data.size();
    check_not_empty(size);
    const int64_t frame_bytes = d_format.bytes() * layout.channels;
    const int64_t group_bytes = frame_bytes * (d_format.in_pairs ? 2 : 1);
    const int64_t end = size - layout.trailing_bytes;
    int64_t offset = 0;
    for (const auto& [start, header_bytes] : layout.chunks) {
        // In this order, so that no claim, however wild, overflows.
        require(header_bytes <= end - offset &&
                    start - d_frames <= (end - offset - header_bytes) / frame_bytes,
                "its {} bytes are too few for its headers and the samples said to start "
                "at {}; copy it again, or correct its description",
                size,
                start);
        offset += (start - d_frames) * frame_bytes + header_bytes;
        d_frames = start;
        d_extents.push_back({ start * layout.channels, offset });
    }
    const int64_t spare = (end - offset) % group_bytes;
    require(spare == 0,
            "it ends inside a sample, with {} of the {} bytes that {} channel(s) of {} "
            "take; check the format, channels and header, or cut those bytes off",
            spare,
            group_bytes,
            layout.channels,
            d_format.name);
    d_frames += (end - offset) / frame_bytes;
    check_has_samples(d_frames);
    d_extents.push_back({ d_frames * layout.channels, end });
}

void binary_samples::read_stored(int64_t first, int64_t count, unsigned char* out) const
{
    if (!d_format.in_pairs)
        return read_bytes(first, count, out);

    std::vector<std::array<int16_t, 4>> pairs((first % 2 + count + 1) / 2);
    read_bytes(first - first % 2, 2 * static_cast<int64_t>(pairs.size()), pairs.data());
    for (auto& pair : pairs)
        std::swap(pair[1], pair[2]);
    std::copy_n(reinterpret_cast<unsigned char*>(pairs.data()) +
                    first % 2 * d_format.bytes(),
                count * d_format.bytes(),
                out);
}

void binary_samples::read_bytes(int64_t first, int64_t count, void* out) const
{
    const auto starts_later = [](int64_t sample, const extent& each) {
        return sample < each.first;
    };
    auto* to = static_cast<unsigned char*>(out);
    for (const int64_t end = first + count; first < end;) {
        const auto next =
            std::upper_bound(d_extents.begin(), d_extents.end(), first, starts_later);
        const extent& here = *std::prev(next);
        const int64_t part = std::min(end, next->first) - first;
        d_data.read({ here.offset + (first - here.first) * d_format.bytes(),
                      part * d_format.bytes() },
                    to);
        first += part;
        to += part * d_format.bytes();
    }
}

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/binary_samples.h"
#include "io/capture_checks.h"

#include <algorithm>

namespace gr::sar::io {
namespace {

//! Few enough samples to be decoded from the cache.
constexpr int64_t samples_a_read = 1 << 14;

} // namespace

binary_samples::binary_samples(file_bytes data, const binary_layout& layout)
    : d_data(std::move(data)),
      d_format(*layout.format),
      d_stored(samples_a_read * d_format.bytes),
      d_group(d_format.group)
{
    const int64_t size = d_data.size();
    check_not_empty(size);
    const int64_t frame_bytes = d_format.bytes * layout.channels;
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
    const int64_t spare = (end - offset) % (frame_bytes * d_format.group);
    require(spare == 0,
            "it ends inside a sample, with {} of the {} bytes that {} channel(s) of {} "
            "take; check the format, channels and header, or cut those bytes off",
            spare,
            frame_bytes * d_format.group,
            layout.channels,
            d_format.name);
    d_frames += (end - offset) / frame_bytes;
    check_has_samples(d_frames);
    d_extents.push_back({ d_frames * layout.channels, end });
}

void binary_samples::read(int64_t first, int64_t count, complex* samples)
{
    const auto starts_later = [](int64_t sample, const extent& each) {
        return sample < each.first;
    };
    for (const int64_t end = first + count; first < end;) {
        const auto next =
            std::upper_bound(d_extents.begin(), d_extents.end(), first, starts_later);
        const extent& here = *std::prev(next);
        const int64_t into_group = first % d_format.group;
        const int64_t offset =
            here.offset + (first - into_group - here.first) * d_format.bytes;
        int64_t part = std::min({ end - first, next->first - first, samples_a_read });
        if (into_group == 0 && part >= d_format.group) {
            part -= part % d_format.group;
            decode(offset, part, samples);
        } else {
            part = 1;
            decode(offset, d_format.group, d_group.data());
            *samples = d_group[into_group];
        }
        first += part;
        samples += part;
    }
}

void binary_samples::decode(int64_t offset, int64_t count, complex* samples)
{
    d_data.read({ offset, count * d_format.bytes }, d_stored.data());
    d_format.decode(d_stored.data(), count, samples);
}

} // namespace gr::sar::io

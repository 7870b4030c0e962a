// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/pulse_framing/sample_window.h"

#include <algorithm>

namespace gr::sar {

void sample_window::lend(const complex* items, size_t count)
{
    d_lent = items;
    d_lent_count = static_cast<int64_t>(count);
}

void sample_window::keep_from(int64_t frame)
{
    const int64_t item = std::clamp(frame, begin(), end()) * d_channels;
    const int64_t lent_from = first_lent();
    d_kept.erase(d_kept.begin(),
                 d_kept.begin() + (std::min(item, lent_from) - d_first_item));
    d_kept.insert(d_kept.end(),
                  d_lent + std::max<int64_t>(item - lent_from, 0),
                  d_lent + d_lent_count);
    d_first_item = item;
    lend(nullptr, 0);
}

void sample_window::copy(int channel, int64_t frame, int64_t count, complex* out) const
{
    const int64_t last = frame + count;
    const auto fill_until = [&](int64_t until, const complex* part, int64_t first_item) {
        const int64_t length = std::min(until, last) - frame;
        if (length <= 0)
            return;
        if (part) {
            const complex* from = part + (frame * d_channels + channel - first_item);
            if (d_channels == 1)
                std::copy_n(from, length, out);
            else
                for (int64_t i = 0; i < length; ++i)
                    out[i] = from[i * d_channels];
        } else {
            std::fill_n(out, length, complex{});
        }
        frame += length;
        out += length;
    };
    // The kept items may end in the middle of a frame.
    const int64_t kept_end = (first_lent() - channel + d_channels - 1) / d_channels;
    fill_until(begin(), nullptr, 0);
    fill_until(std::min(kept_end, end()), d_kept.data(), d_first_item);
    fill_until(end(), d_lent, first_lent());
    fill_until(last, nullptr, 0);
}

std::vector<complex> sample_window::read(int channel, int64_t frame, int64_t count) const
{
    std::vector<complex> samples(count);
    copy(channel, frame, count, samples.data());
    return samples;
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/stream_block.h>
#include <gnuradio/sar/tags.h>

#include <algorithm>
#include <deque>
#include <utility>

namespace gr::sar {

//! Holds strips of images until the output has room. \p Pixel is complex or float.
template <class Pixel>
class image_writer
{
public:
    //! The next strip starts this image.
    void begin(const image_info& info) { d_next_tag = tags::to_pmt(info); }

    void add(std::vector<Pixel> strip)
    {
        if (strip.empty())
            return;
        lend(strip.data(), strip.size());
        d_strips.back().owned = std::move(strip);
    }

    //! The same with no copy, for \p pixels that last until they have been written.
    void lend(const Pixel* pixels, size_t count)
    {
        d_strips.push_back({ std::exchange(d_next_tag, nullptr), pixels, count, {} });
    }

    bool has_output() const { return !d_strips.empty(); }

    size_t write(output_span& out)
    {
        size_t written = 0;
        while (written < out.room && has_output()) {
            waiting_strip& next = d_strips.front();
            if (next.tag)
                out.tag(written, tags::image_key(), std::exchange(next.tag, nullptr));
            const size_t count = std::min(next.left, out.room - written);
            if constexpr (std::is_same_v<Pixel, float>)
                std::copy_n(next.pixels, count, out.values + written);
            else
                std::copy_n(next.pixels, count, out.samples + written);
            written += count;
            next.pixels += count;
            next.left -= count;
            if (next.left == 0)
                d_strips.pop_front();
        }
        return written;
    }

private:
    struct waiting_strip {
        pmt::pmt_t tag;
        const Pixel* pixels;
        size_t left;
        std::vector<Pixel> owned;
    };

    pmt::pmt_t d_next_tag;
    std::deque<waiting_strip> d_strips;
};

} // namespace gr::sar

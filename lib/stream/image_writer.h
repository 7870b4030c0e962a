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
        if (!strip.empty())
            d_strips.push_back({ std::exchange(d_next_tag, nullptr), std::move(strip) });
    }

    bool has_output() const { return !d_strips.empty(); }

    size_t write(output_span& out)
    {
        size_t written = 0;
        while (written < out.room && has_output()) {
            const auto& [tag, pixels] = d_strips.front();
            if (tag && d_given == 0)
                out.tag(written, tags::image_key(), tag);
            const size_t count = std::min(pixels.size() - d_given, out.room - written);
            if constexpr (std::is_same_v<Pixel, float>)
                std::copy_n(pixels.data() + d_given, count, out.values + written);
            else
                std::copy_n(pixels.data() + d_given, count, out.samples + written);
            written += count;
            d_given += count;
            if (d_given == pixels.size()) {
                d_strips.pop_front();
                d_given = 0;
            }
        }
        return written;
    }

private:
    pmt::pmt_t d_next_tag;
    std::deque<std::pair<pmt::pmt_t, std::vector<Pixel>>> d_strips;
    size_t d_given = 0; //!< Of the first strip
};

} // namespace gr::sar

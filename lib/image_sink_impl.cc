// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/image_reader.h"
#include <gnuradio/sar/image_sink.h>

#include <fmt/format.h>

#include <atomic>

namespace gr::sar {
namespace {

constexpr std::string_view frame_placeholder = "{frame}";

class image_sink_impl final : public image_sink
{
public:
    image_sink_impl(std::filesystem::path path, const stretch& levels)
        : gr::block("image_sink", ports(1), ports(0)),
          d_pattern(std::move(path)),
          d_levels(levels)
    {
        check_image_path(d_pattern, levels);
    }

    int64_t saved() const override { return d_saved; }

private:
    size_t take(const input_span& in) override
    {
        d_reader.read(in, [this](const image& formed) {
            save_image(path_for(formed.info), formed, d_levels);
            ++d_saved;
        });
        return in.count;
    }

    void finish() override { d_reader.finish(); }

    std::filesystem::path path_for(const image_info& info)
    {
        std::string name = d_pattern.filename().string();
        if (const size_t place = name.find(frame_placeholder);
            place != std::string::npos) {
            name.replace(
                place, frame_placeholder.size(), fmt::format("{:05d}", info.frame));
        } else {
            if (d_saved > 0 && !info.supersedes_last)
                ++d_series;
            if (d_series > 0)
                name = fmt::format("{}-{:05d}{}",
                                   d_pattern.stem().string(),
                                   d_series,
                                   d_pattern.extension().string());
        }
        return d_pattern.parent_path() / name;
    }

    std::filesystem::path d_pattern;
    stretch d_levels;
    image_reader d_reader;
    int64_t d_series = 0;
    std::atomic<int64_t> d_saved = 0;
};

} // namespace

image_sink::sptr image_sink::make(const std::filesystem::path& path,
                                  const stretch& levels)
{
    return gnuradio::make_block_sptr<image_sink_impl>(path, levels);
}

} // namespace gr::sar

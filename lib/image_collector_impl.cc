// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/image_reader.h"
#include <gnuradio/sar/image_collector.h>

#include <utility>

namespace gr::sar {
namespace {

class image_collector_impl final : public image_collector
{
public:
    image_collector_impl(size_t keep, size_t reserve, item_type type)
        : gr::block("image_collector", ports(1, type), ports(0)), d_keep(keep)
    {
        d_reader.reserve(reserve);
    }

    std::vector<image> take_images() override
    {
        const std::lock_guard lock(d_images_mutex);
        return std::exchange(d_images, {});
    }

private:
    size_t take(const input_span& in) override
    {
        d_reader.read(in, [this](image& formed) {
            const bool is_series = !formed.info.complete || formed.info.frame > 0;
            const size_t pixels = formed.pixels.size();
            hand_over(formed);
            // Fresh memory is slow to touch, so the next frame's is touched early.
            if (is_series)
                d_reader.reserve(pixels);
        });
        return in.count;
    }

    //! Leaves \p formed with the memory of an image that nobody took, or with none.
    void hand_over(image& formed)
    {
        const std::lock_guard lock(d_images_mutex);
        d_images.push_back(std::exchange(formed, {}));
        if (d_keep > 0 && d_images.size() > d_keep) {
            formed = std::move(d_images.front());
            d_images.erase(d_images.begin());
        }
    }

    void finish() override { d_reader.finish(); }

    size_t d_keep;
    image_reader d_reader;
    std::mutex d_images_mutex;
    std::vector<image> d_images;
};

} // namespace

image_collector::sptr image_collector::make(size_t keep, size_t reserve, item_type type)
{
    return gnuradio::make_block_sptr<image_collector_impl>(keep, reserve, type);
}

} // namespace gr::sar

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
        const std::lock_guard lock(work_mutex());
        return std::exchange(d_images, {});
    }

private:
    size_t take(const input_span& in) override
    {
        d_reader.read(in, [this](image& formed) {
            if (d_keep > 0 && d_images.size() == d_keep)
                d_images.erase(d_images.begin());
            d_images.push_back(std::move(formed));
        });
        return in.count;
    }

    void finish() override { d_reader.finish(); }

    size_t d_keep;
    image_reader d_reader;
    std::vector<image> d_images;
};

} // namespace

image_collector::sptr image_collector::make(size_t keep, size_t reserve, item_type type)
{
    return gnuradio::make_block_sptr<image_collector_impl>(keep, reserve, type);
}

} // namespace gr::sar

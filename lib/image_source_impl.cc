// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include "io/raster_reader.h"
#include "stream/image_writer.h"
#include <gnuradio/sar/image_source.h>
#include <gnuradio/sar/output_group.h>

namespace gr::sar {
namespace {

class held_image_reader final : public io::raster_reader
{
public:
    explicit held_image_reader(image held) : d_pixels(std::move(held.pixels))
    {
        info = std::move(held.info);
        type = held.type;
        require(d_pixels.size() == info.grid.size(),
                "the image has {} pixels, but its grid has {}",
                d_pixels.size(),
                info.grid.size());
    }

    void read(int first, int rows, float* out) override { copy(first, rows, out); }
    void read(int first, int rows, double* out) override { copy(first, rows, out); }

private:
    template <class Number>
    void copy(size_t first, size_t rows, Number* out) const
    {
        const size_t cols = info.grid.cols();
        const auto* parts = reinterpret_cast<const float*>(&d_pixels[first * cols]);
        if (type == item_type::complex64)
            std::copy_n(parts, 2 * rows * cols, out);
        else
            for (size_t i = 0; i < rows * cols; ++i)
                out[i] = parts[2 * i];
    }

    std::vector<complex> d_pixels;
};

template <class Pixel>
class image_source_impl final : public image_source
{
public:
    static constexpr item_type streamed =
        std::is_same_v<Pixel, float> ? item_type::float32 : item_type::complex64;

    image_source_impl(io::path file,
                      std::unique_ptr<io::raster_reader> reader,
                      double subtract)
        : gr::block("image_source", ports(0), ports(1, streamed)),
          d_file(std::move(file)),
          d_reader(std::move(reader)),
          d_subtract(subtract)
    {
        d_writer.begin(info());
    }

    const image_info& info() const override { return d_reader->info; }
    item_type type() const override { return streamed; }

    std::vector<io::path> files() const override
    {
        return d_file.empty() ? std::vector<io::path>() : files_read(d_file);
    }

private:
    bool has_output() override
    {
        return d_writer.has_output() || d_next_row < info().grid.rows();
    }

    size_t give(output_span& out) override
    {
        if (!d_writer.has_output()) {
            const int rows = d_reader->strip_rows(d_next_row);
            std::vector<Pixel> strip(static_cast<size_t>(rows) * info().grid.cols());
            d_reader->read_pixels(d_next_row, rows, strip.data(), d_subtract);
            d_writer.add(std::move(strip));
            d_next_row += rows;
        }
        return d_writer.write(out);
    }

    io::path d_file;
    std::unique_ptr<io::raster_reader> d_reader;
    double d_subtract;
    int d_next_row = 0;
    image_writer<Pixel> d_writer;
};

image_source::sptr make_image_source(const io::path& file,
                                     std::unique_ptr<io::raster_reader> reader,
                                     std::optional<item_type> type,
                                     double subtract)
{
    const std::string name = file.empty() ? "the image" : file.string();
    const bool is_real = reader->type == item_type::float32;
    require(is_real || type != item_type::float32,
            "{}: its pixels are complex; set the type to complex",
            name);
    require(std::isfinite(subtract) && (is_real || subtract == 0),
            "{}: cannot subtract {}; that takes a finite number and real pixels",
            name,
            subtract);
    if (type.value_or(reader->type) == item_type::float32)
        return gnuradio::make_block_sptr<image_source_impl<float>>(
            file, std::move(reader), subtract);
    return gnuradio::make_block_sptr<image_source_impl<complex>>(
        file, std::move(reader), subtract);
}

} // namespace

image_source::sptr image_source::make(const std::filesystem::path& path,
                                      std::optional<item_type> type,
                                      const load_options& options,
                                      double subtract)
{
    return make_image_source(path, io::open_raster(path, options), type, subtract);
}

image_source::sptr image_source::make(image held, std::optional<item_type> type)
{
    return make_image_source(
        {}, std::make_unique<held_image_reader>(std::move(held)), type, 0);
}

} // namespace gr::sar

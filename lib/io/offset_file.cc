// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/raster_reader.h"
#include <gnuradio/sar/resampling.h>

#include <mutex>

namespace gr::sar {
namespace {

// Not mapped: a mapped file that shrinks kills the process.
template <class Value>
shared_raster<Value> read_on_demand(std::shared_ptr<io::raster_reader> reader)
{
    shared_raster<Value> raster{ {}, reader->info.grid.rows(), reader->info.grid.cols() };
    raster.read = [reader = std::move(reader), turn = std::make_shared<std::mutex>()](
                      int first, int rows, Value* out) {
        const std::lock_guard lock(*turn);
        reader->read(first, rows, out);
    };
    return raster;
}

} // namespace

offset_field open_offsets(const std::filesystem::path& path)
{
    std::shared_ptr<io::raster_reader> reader = io::open_raster(path, {});
    require(reader->type == item_type::float32,
            "{}: its pixels are complex, but offsets must be real numbers",
            path.string());
    if (reader->has_plain_rows && reader->fits_float)
        return read_on_demand<float>(std::move(reader));
    if (reader->has_plain_rows)
        return read_on_demand<double>(std::move(reader));
    const auto whole = std::make_shared<const std::vector<double>>(load_values(path));
    return shared_raster<double>{ { whole, whole->data() },
                                  reader->info.grid.rows(),
                                  reader->info.grid.cols() };
}

} // namespace gr::sar

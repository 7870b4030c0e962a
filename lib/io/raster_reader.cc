// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/raster_reader.h"
#include "core/require.h"
#include "io/map_files.h"
#include "io/npy.h"
#include "io/sicd/sicd.h"

#include <algorithm>

namespace gr::sar::io {

int raster_reader::strip_rows(int first) const
{
    constexpr int strip_pixels = 1 << 20;
    return std::clamp(strip_pixels / info.grid.cols(), 1, info.grid.rows() - first);
}

void raster_reader::read_pixels(int first, int rows, float* out, double subtract)
{
    if (subtract == 0) {
        read(first, rows, out);
        return;
    }
    std::vector<double> exact(static_cast<size_t>(rows) * info.grid.cols());
    read(first, rows, exact.data());
    std::transform(exact.begin(), exact.end(), out, [subtract](double value) {
        return static_cast<float>(value - subtract);
    });
}

void raster_reader::read_pixels(int first, int rows, complex* out, double subtract)
{
    if (type == item_type::complex64) {
        read(first, rows, reinterpret_cast<float*>(out));
        return;
    }
    std::vector<float> values(static_cast<size_t>(rows) * info.grid.cols());
    read_pixels(first, rows, values.data(), subtract);
    std::copy(values.begin(), values.end(), out);
}

std::unique_ptr<raster_reader> open_raster(const path& name, const load_options& options)
{
    const bool is_npy = extension_of(name) == ".npy";
    std::unique_ptr<raster_reader> nitf = is_npy ? nullptr : sicd::open(name);
    if (!is_npy && !nitf)
        return open_with_gdal(name, options);
    require(options.band == 1 && options.layer.empty(),
            "{}: a {} holds one image; leave out the band and the layer",
            name.string(),
            is_npy ? ".npy file" : "SICD");
    return is_npy ? open_npy(name) : std::move(nitf);
}

} // namespace gr::sar::io

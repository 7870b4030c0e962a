// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/gdal/geotransform.h"
#include "io/gdal/library.h"
#include "io/raster_reader.h"

namespace gr::sar::io::gdal {

//! The metadata item, in a GeoTIFF or an ENVI header, that holds the sidecar's JSON.
constexpr const char* info_key = "gr_sar";

struct window {
    int top = 0;
    int left = 0;
    int rows = 0;
    int cols = 0;
};

//! One band of a local file, with its scale and offset applied, and NaN for no-data.
class band_reader final : public raster_reader
{
public:
    band_reader(path name, const load_options& options);

    //! A VRT is no more complete, and no more whole, than they are. A GeoTIFF reports its
    //! own damage, so it matters only for whether it is complete.
    void examine_sources(bool with_geotiffs);

    void read(int first, int rows, float* out) override;
    void read(int first, int rows, double* out) override;

    template <class Number>
    void read_window(const window& part, Number* out);

    //! What the file itself says, whatever `info` holds. The CRS is WKT, or empty.
    const std::optional<geotransform>& placement() const { return d_placement; }
    const std::string& crs() const { return d_crs; }
    std::string unit() const { return api().GDALGetRasterUnitType(d_band); }
    std::string metadata(const char* key) const
    {
        const char* text = api().GDALGetMetadataItem(d_file.get(), key, nullptr);
        text = text ? text : api().GDALGetMetadataItem(d_band, key, nullptr);
        return text ? text : "";
    }

    //! Whether it is a VRT that computes other values from its sources'.
    bool alters_sources() const;

private:
    std::string layer_named(const std::string& ending) const;
    void require_whole() const;
    void require_still_whole(int rows_read) const;
    void describe();
    void take_stored_info();

    path d_name;
    dataset d_file;
    GDALRasterBandH d_band = nullptr;
    std::optional<geotransform> d_placement;
    std::string d_crs;
    std::vector<std::pair<path, uintmax_t>> d_source_sizes;
};

} // namespace gr::sar::io::gdal

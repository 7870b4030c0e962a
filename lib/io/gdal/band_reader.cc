// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/gdal/band_reader.h"
#include "core/require.h"
#include "io/map_files.h"
#include "io/sidecar.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace gr::sar::io::gdal {
namespace {

//! GDAL's names for the datasets inside an HDF5 or NetCDF file.
std::vector<std::string> layers_in(void* file)
{
    constexpr std::string_view mark = "_NAME=";
    std::vector<std::string> layers;
    for (CSLConstList item = api().GDALGetMetadata(file, "SUBDATASETS"); item && *item;
         ++item)
        if (const char* found = std::strstr(*item, mark.data()))
            layers.emplace_back(found + mark.size());
    return layers;
}

template <class Number>
void blank_no_data(Number* values, size_t count, size_t parts, double no_data)
{
    // Zero is what a complex image holds where there is no signal, and NaN would spread.
    if (parts == 2 && no_data == 0)
        return;
    const auto mark = static_cast<float>(no_data); // As a float band stores it
    for (Number* pixel = values; pixel < values + count; pixel += parts)
        if (static_cast<float>(*pixel) == mark &&
            (pixel[parts - 1] == *pixel || pixel[parts - 1] == 0))
            std::fill_n(pixel, parts, NAN);
}

struct cut_short : std::invalid_argument {
    using invalid_argument::invalid_argument;
};

} // namespace

band_reader::band_reader(path name, const load_options& options) : d_name(std::move(name))
{
    require_readable(d_name); // So that a URL or a pipe never reaches GDAL
    const error_trap errors(d_name);
    const auto open_named = [&](const std::string& what) {
        d_file.reset(api().GDALOpenEx(what.c_str(),
                                      GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR,
                                      nullptr,
                                      nullptr,
                                      nullptr));
        errors.check(d_file != nullptr,
                     "GDAL cannot read it",
                     "give a whole raster; a raw one needs its .hdr, .vrt or .xml");
    };
    open_named(absolute(d_name).string());
    if (!options.layer.empty() || api().GDALGetRasterCount(d_file.get()) == 0)
        open_named(layer_named(options.layer));

    const int bands = api().GDALGetRasterCount(d_file.get());
    require(options.band >= 1 && options.band <= bands,
            "{}: it has no band {}; choose from 1 to {}",
            d_name.string(),
            options.band,
            bands);
    d_band = api().GDALGetRasterBand(d_file.get(), options.band);
    describe();
    require_whole();
}

// GDAL reads zeros past the end of an ENVI file, or of the raw file behind a VRT.
void band_reader::require_whole() const
{
    const auto envi_number = [this](const char* key) {
        const char* text = api().GDALGetMetadataItem(d_file.get(), key, "ENVI");
        return text ? std::strtod(text, nullptr) : 0;
    };
    const double band_bytes =
        static_cast<double>(info.grid.size()) *
        api().GDALGetDataTypeSizeBytes(api().GDALGetRasterDataType(d_band));
    double needed = 0;
    double held = 0;
    CSLConstList vrt = api().GDALGetMetadata(d_file.get(), "xml:VRT");
    if (vrt && *vrt && boost::contains(*vrt, "VRTRawRasterBand")) {
        const std::unique_ptr<char*, void (*)(char**)> files(
            api().GDALGetFileList(d_file.get()), api().CSLDestroy);
        needed = band_bytes;
        for (char** name = files.get(); name && *name; ++name) {
            std::error_code unknown; // The size is then the greatest there is
            if (!equivalent(d_name, *name, unknown))
                held += static_cast<double>(std::filesystem::file_size(*name, unknown));
        }
    } else if (envi_number("file_compression") == 0) {
        needed = envi_number("header_offset") + envi_number("bands") * band_bytes;
        held = static_cast<double>(file_size(d_name));
    }
    if (held < needed)
        throw cut_short(fmt::format(
            "{}: its pixels are cut short, at {:.0f} bytes of {:.0f}; copy it again",
            d_name.string(),
            held,
            needed));
}

// A mosaic does not copy its sources' metadata, nor notice that one is cut short.
void band_reader::examine_sources(bool with_geotiffs)
{
    if (extension_of(d_name) != ".vrt")
        return;
    const std::vector<path> files = files_behind(d_name);
    for (auto file = files.begin() + 1; file != files.end(); ++file) {
        if (!with_geotiffs && extension_of(*file) == ".tif")
            continue;
        try {
            info.complete &= band_reader(*file, {}).info.complete;
            d_source_sizes.emplace_back(*file, file_size(*file));
        } catch (const cut_short&) {
            throw;
        } catch (const std::invalid_argument&) {
            continue; // A header, or raw pixels
        }
    }
}

bool band_reader::alters_sources() const
{
    CSLConstList vrt = api().GDALGetMetadata(d_file.get(), "xml:VRT");
    const std::string_view text = vrt && *vrt ? *vrt : "";
    return boost::contains(text, "<ScaleRatio") ||
           boost::contains(text, "<PixelFunctionType");
}

// It may have shrunk since it was opened. Sources can be many, so they wait for the end.
void band_reader::require_still_whole(int rows_read) const
{
    require_whole();
    if (rows_read < info.grid.rows())
        return;
    std::error_code unknown; // The size is then the greatest there is
    for (const auto& [file, size] : d_source_sizes)
        require(file_size(file, unknown) >= size,
                "{}: it was cut short while it was read; copy it again",
                file.string());
}

std::string band_reader::layer_named(const std::string& ending) const
{
    std::vector<std::string> matches;
    std::vector<std::string> choices;
    for (const std::string& layer : layers_in(d_file.get())) {
        const std::string inner = layer.substr(layer.rfind(':') + 1);
        choices.push_back(inner);
        if (inner == ending || boost::ends_with(inner, "/" + ending) ||
            (ending[0] == '/' && boost::ends_with(inner, ending)))
            matches.push_back(layer);
    }
    require(!choices.empty(),
            "{}: it has no layers to choose from; leave out the layer",
            d_name.string());
    require(matches.size() == 1,
            "{}: name one of its layers: {}",
            d_name.string(),
            fmt::join(choices, ", "));
    return matches.front();
}

void band_reader::describe()
{
    const bool is_complex =
        api().GDALDataTypeIsComplex(api().GDALGetRasterDataType(d_band)) != 0;
    type = is_complex ? item_type::complex64 : item_type::float32;
    const int rows = api().GDALGetRasterYSize(d_file.get());
    const int cols = api().GDALGetRasterXSize(d_file.get());

    // Some drivers report GDAL's default when the file says nothing.
    geotransform t{};
    if (api().GDALGetGeoTransform(d_file.get(), t.data()) == CE_None &&
        t != geotransform{ 0, 1, 0, 0, 0, 1 })
        d_placement = t;
    const std::string wkt = api().GDALGetProjectionRef(d_file.get());
    if (!boost::starts_with(wkt, "LOCAL_CS") && !boost::starts_with(wkt, "ENGCRS"))
        d_crs = wkt;

    naming_file(d_name, [&] {
        info = plain_image_info(rows, cols);
        if (d_placement)
            info.grid = grid_of(t, rows, cols);
    });
    if (d_placement && !d_crs.empty())
        info.map = map_placement{ d_crs };
    take_stored_info();
}

void band_reader::take_stored_info()
{
    // All that one of our pictures keeps
    const char* comment = api().GDALGetMetadataItem(d_file.get(), "Comment", nullptr);
    if (comment && boost::starts_with(comment, "incomplete image of "))
        info.complete = false;

    const char* text = api().GDALGetMetadataItem(d_file.get(), info_key, nullptr);
    if (!text)
        text = api().GDALGetMetadataItem(d_file.get(), info_key, "ENVI");
    if (!text)
        return;
    // GDAL's tools copy it unchanged when they crop or warp the raster.
    const image_info stored = from_json(text, d_name);
    const bool still_true =
        stored.grid.rows() == info.grid.rows() &&
        stored.grid.cols() == info.grid.cols() &&
        stored.map.has_value() == info.map.has_value() &&
        (!d_placement || agree(d_placement, geotransform_of(stored), info.grid));
    if (still_true)
        info = stored;
    // These hold for any part of it, wherever that lies.
    info.values = stored.values;
    info.complete = stored.complete;
}

template <class Number>
void band_reader::read_window(const window& part, Number* out)
{
    constexpr bool is_single = std::is_same_v<Number, float>;
    constexpr GDALDataType as_real = is_single ? GDT_Float32 : GDT_Float64;
    constexpr GDALDataType as_complex = is_single ? GDT_CFloat32 : GDT_CFloat64;
    const error_trap errors(d_name);
    const CPLErr result =
        api().GDALRasterIOEx(d_band,
                             GF_Read,
                             part.left,
                             part.top,
                             part.cols,
                             part.rows,
                             out,
                             part.cols,
                             part.rows,
                             type == item_type::complex64 ? as_complex : as_real,
                             0,
                             0,
                             nullptr);
    errors.check(result == CE_None && errors.is_clear(),
                 "GDAL cannot read its pixels",
                 "it may be cut short, so copy it again");

    const size_t count = parts() * part.rows * part.cols;
    int has_no_data = 0;
    const double no_data = api().GDALGetRasterNoDataValue(d_band, &has_no_data);
    if (has_no_data != 0)
        blank_no_data(out, count, parts(), no_data);
    const double scale = api().GDALGetRasterScale(d_band, nullptr);
    const double offset = api().GDALGetRasterOffset(d_band, nullptr);
    if (scale != 1 || offset != 0)
        for (size_t i = 0; i < count; ++i)
            out[i] = static_cast<Number>(scale * out[i] + offset);

    // GDAL would keep the blocks that are done with, up to a twentieth of all memory.
    int block_cols = 0;
    int block_rows = 0;
    api().GDALGetBlockSize(d_band, &block_cols, &block_rows);
    if ((part.top + part.rows) / block_rows > part.top / block_rows)
        api().GDALFlushCache(d_file.get());
}

template void band_reader::read_window(const window&, float*);

void band_reader::read(int first, int rows, float* out)
{
    read_window({ first, 0, rows, info.grid.cols() }, out);
    require_still_whole(first + rows);
}

void band_reader::read(int first, int rows, double* out)
{
    read_window({ first, 0, rows, info.grid.cols() }, out);
    require_still_whole(first + rows);
}

} // namespace gr::sar::io::gdal

namespace gr::sar::io {

std::unique_ptr<raster_reader> open_with_gdal(const path& name,
                                              const load_options& options)
{
    auto reader = std::make_unique<gdal::band_reader>(name, options);
    reader->examine_sources(/*with_geotiffs=*/true);
    return reader;
}

} // namespace gr::sar::io

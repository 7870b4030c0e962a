// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image.h>

#include <filesystem>

namespace gr::sar {

//! What a float image's values are. A complex pixel is always an amplitude.
enum class pixel_values {
    amplitude, //!< Shown as 20 log10
    intensity, //!< Shown as 10 log10
    db,        //!< In dB already
    linear,    //!< Shown as they are: coherence, phase, offsets
};

template <>
struct names<pixel_values> {
    static constexpr auto what = "kind of values";
    static constexpr std::array list{ "amplitude", "intensity", "db", "linear" };
};

struct save_options {
    //! A picture's grey runs between these percentiles of the pixels that have a level.
    double black = 5;
    double white = 99.9;
    //! Black and white themselves, in dB or as linear values, instead of the percentiles.
    std::optional<std::array<double, 2>> levels = std::nullopt;
    //! By default what the image's info says, or else amplitude.
    std::optional<pixel_values> values = std::nullopt;
    //! Writes float dB in place of the pixels, with NaN for zero. Pictures ignore it.
    bool db = false;
};

//! Which image to take from a file that holds several.
struct load_options {
    int band = 1;           //!< Counts from 1, as GDAL does
    std::string layer = {}; //!< The end of an HDF5 or NetCDF dataset's name
};

//! Why GeoTIFF, ENVI and other rasters cannot be used here, or an empty string.
SAR_API std::string gdal_unavailable_reason();

//! Throws unless save_image() could write \p path, so that a long run can fail first.
SAR_API void check_image_path(const std::filesystem::path& path,
                              const save_options& options = {});

/*!
 * \brief Writes the kind of file that the name's ending says.
 *
 * - `.npy`: complex64 or float32, with the sidecar NAME.json
 * - `.png`: a grey picture
 * - `.tif`, `.tiff`: GeoTIFF
 * - `.img`, `.slc`: ENVI, with the header NAME.img.hdr or NAME.slc.hdr
 * - `.nitf`, `.ntf`: SICD, of a complex image on a plane whose aperture is known
 *
 * Files appear whole or not at all, and a failure leaves existing ones as they were.
 * \p wait is for an image whose pixels are still arriving.
 */
SAR_API void save_image(const std::filesystem::path& path,
                        const image& formed,
                        const save_options& options = {},
                        const pixel_wait& wait = {});

//! Throws if the disk lacks the room for an image of this size, where that can be known.
SAR_API void
check_disk_room(const std::filesystem::path& path, const grid& pixels, item_type stored);

//! Writes any other file, such as a plot, whole or not at all.
SAR_API void save_bytes(const std::filesystem::path& path, std::string_view contents);

/*!
 * \brief Reads a two-dimensional .npy of any numeric type, a SICD, or any GDAL raster.
 *
 * Real values give a float image, with NaN for no-data. A file that does not say where
 * its pixels are gets pixel (r, c) at (c, -r, 0).
 */
SAR_API image load_image(const std::filesystem::path& path,
                         const load_options& options = {});
SAR_API image_info load_image_info(const std::filesystem::path& path,
                                   const load_options& options = {});

//! A real image's values in full precision, row-major.
SAR_API std::vector<double> load_values(const std::filesystem::path& path,
                                        const load_options& options = {});

//! The info of pixels that come with none: complete, with (r, c) at (c, -r, 0).
SAR_API image_info plain_image_info(int64_t rows, int64_t cols);

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/addressing.h>
#include <gnuradio/sar/backend.h>
#include <gnuradio/sar/fields.h>
#include <gnuradio/sar/image.h>

#include <filesystem>
#include <limits>
#include <optional>
#include <variant>

namespace gr::sar {

enum class resampling_kernel {
    kaiser, //!< A sinc under a Kaiser window that is matched to the bandwidth
    knab,
    isce3, //!< ISCE3's Hann-windowed sinc, to reproduce its results
    linear,
    nearest
};

template <>
struct names<resampling_kernel> {
    static constexpr auto what = "kernel";
    static constexpr std::array list{ "kaiser", "knab", "isce3", "linear", "nearest" };
};

//! Row y is at first_time + y / prf, and column x at first_range + x * range_spacing.
//! With the defaults, time and range are the row and the column.
struct radar_grid {
    double first_time = 0;
    double prf = 1;
    double first_range = 0;
    double range_spacing = 1;
    double wavelength = 0; //!< Only flattening needs it
};

//! In input pixels, over the output's (row, column). A table's edge cells are extended.
using offset_field = std::
    variant<double, polynomial2d, table2d, shared_raster<float>, shared_raster<double>>;

//! The real values in an image's file. A .npy file is read as its rows are needed.
SAR_API offset_field open_offsets(const std::filesystem::path& path);

//! Rows, then columns.
using image_shape = std::array<int, 2>;

/*!
 * \brief How to resample a complex image without harming its phase.
 *
 * Output pixel (i, j) reads the input at (i + az_offset, j + rg_offset). It is `fill`
 * where an offset is not finite, where the Doppler table does not reach, and with
 * address_mode::fill where floor(position) is within taps / 2 of the input's edge.
 */
struct resampling_options {
    static constexpr int max_taps = 16;

    offset_field az_offsets = 0.0;
    offset_field rg_offsets = 0.0;

    //! The output's grid: another image's, or times and ranges. (i, j) is then replaced
    //! by the place in the input that has the same position.
    std::variant<std::monostate, image_info, radar_grid> onto;

    //! The output's. By default that of the offsets, or of `onto`, or of the input.
    std::optional<image_shape> shape;

    resampling_kernel kernel = resampling_kernel::kaiser;
    int taps = 8; //!< Even, from 4; `linear` and `nearest` ignore it
    //! The band's share of the sample rate, in azimuth and in range.
    std::array<double, 2> bandwidth{ 1 / 1.2, 1 / 1.2 };

    address_mode address = address_mode::fill;
    complex fill{ std::numeric_limits<float>::quiet_NaN(),
                  std::numeric_limits<float>::quiet_NaN() };

    radar_grid axes;                             //!< The input's
    std::variant<double, table2d> doppler = 0.0; //!< In hertz, over (time, range)

    //! Radians over (time, range). Their sum is removed first, and restored afterwards.
    std::vector<polynomial2d> carriers;

    //! Whether to treat likewise the carrier that backprojection leaves, which image_info
    //! gives. By default yes, if there is one and no Doppler or other carrier.
    std::optional<bool> image_carrier;

    //! Adds the phase 4 pi (range / wavelength - the same for the output pixel in this).
    std::optional<radar_grid> flatten_to;

    sar::backend backend = backend::automatic;
    int strip_rows = 0; //!< Output rows made at a time, or 0 for automatic
    int threads = 0;    //!< Or 0 for all, and in a block with `cuda` half

    //! Offsets that come as streams cannot be read ahead, so this many input rows are
    //! kept above the highest row that the last output row read.
    int look_back = 512;

    int device = 0; //!< The GPU's number

    //! Those that the offsets and `onto` come from, which a later sink must not replace.
    std::vector<std::filesystem::path> source_files{};
};

//! These throw std::invalid_argument on anything unusable.
SAR_API void validate(const radar_grid& axes);
SAR_API void validate(const resampling_options& options);

//! Describes the output. Without `onto` it has the input's origin and steps.
SAR_API image_info resampled_info(const image_info& input,
                                  const resampling_options& options);

//! \p out has room for the pixels of resampled_info(). With the cuda back end it, the
//! pixels and any rasters of offsets may each be on the device.
SAR_API void resample(const complex* pixels,
                      const image_info& input,
                      const resampling_options& options,
                      complex* out,
                      const warning_handler& warn = {});

} // namespace gr::sar

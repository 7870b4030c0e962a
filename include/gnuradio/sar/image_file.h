// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image.h>

#include <filesystem>

namespace gr::sar {

//! A picture shows dB in grey, between these percentiles of its non-zero pixels.
struct stretch {
    double black = 5;
    double white = 99.9;
};

//! Throws unless save_image() could write \p path, so that a long run can fail first.
SAR_API void check_image_path(const std::filesystem::path& path,
                              const stretch& levels = {});

/*!
 * \brief Writes NAME.npy (complex64) with its sidecar NAME.json, or NAME.png.
 *
 * Files appear whole or not at all, and a failure leaves existing ones as they were.
 */
SAR_API void save_image(const std::filesystem::path& path,
                        const image& formed,
                        const stretch& levels = {});

//! These read NAME.npy's sidecar, and the second its pixels too.
SAR_API image_info load_image_info(const std::filesystem::path& path);
SAR_API image load_image(const std::filesystem::path& path);

} // namespace gr::sar

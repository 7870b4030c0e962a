// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image_file.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

/*!
 * \brief Streams one image, with its `sar_image` tag, and ends.
 *
 * The output is of the image's own type unless \p type is given. Real values can be
 * streamed as complex, but complex ones not as float.
 */
class SAR_API image_source : public stream_block
{
public:
    using sptr = std::shared_ptr<image_source>;

    /*!
     * \brief Reads any file that load_image() does, a few rows at a time.
     *
     * \param subtract is taken from real values before they are rounded to float, so that
     * float64 offsets of thousands of pixels keep their fractions
     */
    static sptr make(const std::filesystem::path& path,
                     std::optional<item_type> type = std::nullopt,
                     const load_options& options = {},
                     double subtract = 0);

    static sptr make(image held, std::optional<item_type> type = std::nullopt);

    virtual const image_info& info() const = 0;
    virtual item_type type() const = 0;

    //! What it reads, with any sidecar, header or VRT's sources. None for a held image.
    virtual std::vector<std::filesystem::path> files() const { return {}; }
};

} // namespace gr::sar

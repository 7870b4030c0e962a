// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/source_block.h>

#include <filesystem>

namespace gr::sar {

/*!
 * \brief Streams AFRL Gotcha .mat files, in the order given, as frequency samples.
 *
 * The scene's centre is the origin. The files hold no times. Every file is checked when
 * the block is made.
 */
class SAR_API gotcha_source : public source_block
{
public:
    using sptr = std::shared_ptr<gotcha_source>;

    //! \p autofocus applies the range and phase corrections that come with the data.
    static sptr make(const std::vector<std::filesystem::path>& files,
                     bool autofocus = false);
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image_file.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

/*!
 * \brief Saves each image as it arrives, as save_image() does.
 *
 * `{frame}` in the name becomes the frame's number. Without it an image replaces the one
 * before if that was a stage on the way to it, as running images are. Otherwise it is
 * saved beside it, as NAME-00001 and so on, so that none is lost. It fails rather than
 * replace a file that its own input is read from.
 */
class SAR_API image_sink : public stream_block
{
public:
    using sptr = std::shared_ptr<image_sink>;

    //! Throws at once if the file could not be written.
    static sptr make(const std::filesystem::path& path,
                     const save_options& options = {},
                     item_type type = item_type::complex64);

    //! How many images it has saved.
    virtual int64_t saved() const = 0;
};

} // namespace gr::sar

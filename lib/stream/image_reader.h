// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/image_splitter.h"

namespace gr::sar {

//! Puts whole images together however the stream is cut.
class image_reader
{
public:
    //! Is offered each piece and its pixels, and takes all of an image's or none.
    using diversion = std::function<bool(const image_piece&, const void* pixels)>;

    //! Uses all of \p in. \p on_image may move from the image it is given.
    void read(const input_span& in,
              const std::function<void(image&)>& on_image,
              const diversion& divert = {});

    //! Throws if the stream has ended inside an image.
    void finish() const { d_splitter.finish(); }

    static void require_room_for(size_t pixels);

    //! Maps memory for an image now, instead of while its pixels wait.
    void reserve(size_t pixels);

private:
    image_splitter d_splitter;
    image d_image;
    size_t d_filled = 0; //!< Of its pixels
};

} // namespace gr::sar

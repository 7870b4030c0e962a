// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

//! Puts whole images together however the stream is cut, and holds it to the contract.
class image_reader
{
public:
    //! Uses all of \p in. \p on_image may move from the image it is given.
    void read(const input_span& in, const std::function<void(image&)>& on_image);

    //! Throws if the stream has ended inside an image.
    void finish() const;

    //! Maps memory for an image now, instead of while its pixels wait.
    void reserve(size_t pixels);

private:
    pmt::pmt_t d_tag; //!< Null between images
    image d_image;
};

} // namespace gr::sar

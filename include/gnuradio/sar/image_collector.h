// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

//! Keeps images in memory for the program to take, during the run or after it.
class SAR_API image_collector : public stream_block
{
public:
    using sptr = std::shared_ptr<image_collector>;

    /*!
     * \param keep how many of the latest images to hold; 0 holds all
     * \param reserve pixels to map memory for now, which speeds a large first image
     */
    static sptr
    make(size_t keep = 0, size_t reserve = 0, item_type type = item_type::complex64);

    //! Hands over the images it holds, oldest first.
    virtual std::vector<image> take_images() = 0;

    //! Takes back an image's memory for a later frame. A live series of large frames
    //! needs this, as fresh memory is slow to touch. Python does it unasked.
    virtual void recycle(image used) = 0;
};

} // namespace gr::sar

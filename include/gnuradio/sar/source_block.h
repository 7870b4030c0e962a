// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

/*!
 * \brief A source of one aperture of tagged pulses, whose geometry is known beforehand.
 *
 * Sources that take `laps` fly their track that many times, or for ever if it is 0. All
 * the laps are one aperture, in which indices and times keep rising.
 */
class SAR_API source_block : public stream_block
{
public:
    //! Of one lap.
    virtual const sar::geometry& geometry() const = 0;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

//! A pulse that a pulse_collector kept.
struct collected_pulse {
    sar::collection collection;
    sar::pulse pulse;
    std::vector<complex> samples;
    //! It is the first to arrive of the pulses that share its index / stride. For an
    //! aperture's first pulse this is `every`, as the pulse rate is not yet known.
    int64_t stride = 1;
    int64_t lost_before = 0; //!< Pulses lost since the one kept before it
};

/*!
 * \brief Keeps a subsample of tagged pulses, of any domain, for the program to take.
 *
 * It cuts an aperture's indices into runs of one stride, and keeps the first pulse that
 * arrives of each run. It copies no other, and overwrites what is not taken in time, so
 * it can watch a radio at full rate in bounded memory. Gaps in the indices, and pulses
 * missing from the end of an aperture whose `sar_end` counts them, are counted as
 * dropped.
 */
class SAR_API pulse_collector : public stream_block
{
public:
    using sptr = std::shared_ptr<pulse_collector>;

    /*!
     * \param keep how many of the latest kept pulses to hold
     * \param every the least stride, in pulses
     * \param interval seconds; lengthens the stride to about this, at the pulse rate of
     * an aperture's first two pulses. It has no effect if their times do not rise.
     */
    static sptr make(int64_t keep = 512, int64_t every = 1, double interval = 0);

    //! Hands over the pulses it holds, oldest first.
    virtual std::vector<collected_pulse> take_pulses() = 0;

    //! How many pulses have arrived, kept or not.
    virtual int64_t pulses() const = 0;

    virtual int64_t dropped_pulses() const = 0;
};

} // namespace gr::sar

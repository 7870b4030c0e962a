// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse_framing.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

/*!
 * \brief Cuts a radio's continuous stream into timed raw pulses.
 *
 * It reads UHD's tags: `rx_time` (whole seconds and a fraction), and `rx_rate` and
 * `rx_freq` in hertz. A jump in `rx_time` or a new `rx_freq` breaks the stream. The
 * pulses that it spoils are counted and warned of, and leave a gap in the indices. With
 * several channels a tag may be on any item of its frame, and may be repeated.
 *
 * A repeated `rx_rate` with no `rx_time` and no retune is how gr-soapy marks an overflow.
 * `pri` and `count` cannot find the pulses after one, and end the aperture there.
 *
 * The output has `sar_collection` and `sar_pulse` tags. `pri` and `count` hold each pulse
 * until the next, to add a `sar_end` if the rest is lost. The epoch is the
 * whole seconds of the first `rx_time`; with none, the first sample is at time 0. A
 * pulse's `first` is the time of its sample 0 after its start. It is within a sample of
 * `delay`, and carries the fraction of a sample. Positions are left at 0.
 *
 * The method `pdu` has the message port `pdus` in place of the stream input. It reads the
 * same three keys, and gr-plasma's `core:sample_rate`, `core:rx_freq` and `radar:prf`.
 */
class SAR_API pulse_framer : public stream_block
{
public:
    using sptr = std::shared_ptr<pulse_framer>;

    static sptr make(const pulse_framing& options);

    //! How many pulses it has cut. Several receivers' echoes of one count as one.
    virtual int64_t pulses() const = 0;

    //! How many it knows to be lost.
    virtual int64_t dropped_pulses() const = 0;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse.h>
#include <gnuradio/sar/stream_block.h>

#include <deque>

namespace gr::sar {

//! Holds tagged pulses until the scheduler has room for them, a piece at a time.
class pulse_writer
{
public:
    //! The next pulse starts this aperture.
    void begin(const collection& described);

    //! Returns where to put the pulse's samples.
    complex* add(const pulse& described);

    //! Spares a copy of the next \p samples or fewer, if they fit and nothing is waiting:
    //! they are added straight into \p out, which the next write() must be given.
    void add_in_place(const output_span& out, size_t samples)
    {
        if (waiting() == 0 && samples <= out.room)
            d_in_place = out.samples;
    }

    //! The pulse just added ends the aperture.
    void end(int64_t pulse_count);

    size_t waiting() const { return d_filled - d_written; }
    size_t write(output_span& out);

private:
    struct waiting_tag {
        size_t sample;
        pmt::pmt_t key;
        pmt::pmt_t value;
    };

    pmt::pmt_t d_collection_tag; //!< Until it has a pulse to go on
    size_t d_length = 0;
    std::vector<complex> d_samples;
    complex* d_in_place = nullptr; //!< Stands in for d_samples
    size_t d_filled = 0;
    size_t d_written = 0;
    std::deque<waiting_tag> d_tags;
};

} // namespace gr::sar

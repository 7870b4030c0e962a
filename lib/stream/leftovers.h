// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

/*!
 * \brief What was on its way to one input when the flowgraph stopped.
 *
 * GNU Radio empties its buffers at start() and unlock(), which would cut a pulse or an
 * image anywhere. So they are copied just before, and read out first.
 */
class leftovers
{
public:
    //! Call it once no block runs. Returns how many samples are lost in stock blocks.
    size_t gather(buffer_reader_sptr reader);

    bool empty() const { return d_runs.empty(); }

    //! The oldest, which last until consume().
    input_span front() const;
    void consume(size_t count);

private:
    struct run {
        std::vector<float> parts;
        size_t count;
        uint64_t offset;
        std::vector<tag_t> tags;
        bool is_lost;
        size_t used = 0;
    };

    void add(buffer_reader& reader, size_t count, bool is_lost);

    size_t d_parts = 2; //!< In a sample
    std::deque<run> d_runs;
};

} // namespace gr::sar

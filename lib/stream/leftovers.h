// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

/*!
 * \brief What was on its way to one input when the flowgraph stopped.
 *
 * GNU Radio makes new buffers at start() and unlock(), which would cut a pulse or an
 * image anywhere. So the old ones are kept until then, and read out first.
 */
class leftovers
{
public:
    //! Call it at every start. Returns how many samples were lost in stock blocks.
    size_t restart(const gr::block& reader, int port);

    bool empty() const { return d_runs.empty(); }

    //! The oldest, which last until consume().
    input_span front() const;
    void consume(size_t count);

private:
    //! An input of the block, or of a stock block before it.
    struct link {
        block_detail_sptr owner; //!< Not the reader, which could stall a buffer in use
        int port;
        bool is_unchanged; //!< Whether its samples would have come as they are
    };

    struct run {
        std::vector<float> parts;
        size_t count;
        uint64_t offset;
        std::vector<tag_t> tags;
        bool is_lost;
        size_t used = 0;
    };

    size_t gather();

    std::vector<link> d_links; //!< Nearest first
    size_t d_parts = 2;        //!< In a sample
    std::deque<run> d_runs;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/capture_options.h>
#include <gnuradio/sar/stream_block.h>

#include <filesystem>

namespace gr::sar {

/*!
 * \brief Records a radio's samples and times as SigMF.
 *
 * Each `rx_time` or `rx_freq` tag starts a capture segment, and `rx_rate` gives the
 * sample rate. capture_source replays the same `rx_time` tags and, from `cf32_le`, the
 * same samples, bit for bit. Channels arrive interleaved, a0 b0 a1 b1. Integer datatypes
 * hold values from -1 to 1.
 *
 * The recording is saved whenever the flowgraph ends, stops or is locked, and grows if
 * it runs on. Until then an earlier recording of that name is left alone, and from its
 * first second on this one is NAME.partial.sigmf-meta, which outlasts a kill or a
 * failure.
 */
class SAR_API capture_sink : public stream_block
{
public:
    using sptr = std::shared_ptr<capture_sink>;

    //! \p path is either file or the name that they share. Throws at once if they could
    //! not be written.
    static sptr make(const std::filesystem::path& path,
                     const recording_options& options = {});

    //! How many samples of each channel it has recorded.
    virtual int64_t frames() const = 0;
};

} // namespace gr::sar

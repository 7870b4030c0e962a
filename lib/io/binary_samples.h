// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/capture.h"
#include "io/capture_bytes.h"
#include "io/sample_format.h"

namespace gr::sar::io {

//! Where the samples lie in a raw file or a SigMF dataset.
struct binary_layout {
    struct chunk {
        int64_t start;        //!< Its first frame
        int64_t header_bytes; //!< Just before that
    };

    const sample_format* format;
    int channels;
    std::vector<chunk> chunks; //!< In order, from frame 0. The last runs to the end
    int64_t trailing_bytes;
    int64_t chirp_samples = 2; //!< For two lanes. With one channel any even number does
};

class binary_samples final : public sample_reader
{
public:
    //! Refuses a file that is too small for \p layout.
    binary_samples(std::unique_ptr<capture_bytes> data, const binary_layout& layout);

    int64_t frames() const { return d_frames; }

    //! What to say if it ends with bytes that make no whole frame, which are left out.
    const std::optional<std::string>& cut() const { return d_cut; }

    sample_encoding encoding() const override { return d_format.encoding; }
    void read_stored(int64_t first, int64_t count, unsigned char* out) const override;

private:
    struct extent {
        int64_t first;  //!< Sample
        int64_t offset; //!< In bytes
    };

    void read_lanes(int64_t first, int64_t count, unsigned char* out) const;
    void read_bytes(int64_t first, int64_t count, void* out) const;

    std::unique_ptr<capture_bytes> d_data;
    const sample_format& d_format;
    int64_t d_channels;
    int64_t d_group; //!< The frames that are stored together
    std::optional<std::string> d_cut;
    std::vector<extent> d_extents; //!< And one more, where the samples end
    int64_t d_frames = 0;
};

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Files of a radio's samples, in any format. A frame is one sample of every channel.

#include "io/capture_time.h"
#include "io/files.h"
#include <gnuradio/sar/capture_options.h>
#include <gnuradio/sar/pulse_batch.h>

#include <vector>

namespace gr::sar::io {

//! Frames that follow each other with no break and no retune.
struct capture_segment {
    int64_t start = 0;              //!< Its first frame
    std::optional<radio_time> time; //!< Only if it does not follow from the last
    std::optional<double> frequency;
    bool follows_overflow = false; //!< Of a radio with no clock
};

//! A segment that differs from the one before only in its time. Each pulse may have one.
struct time_stamp {
    int64_t frame = 0;
    double seconds = 0; //!< Since the time of the last whole capture_segment
};

struct capture_info {
    std::string format;
    int channels = 1;
    std::optional<double> sample_rate;
    int64_t frames = 0;
    std::vector<capture_segment> segments; //!< In order, from frame 0; none is empty
    std::vector<path> files;
    bool is_cut = false; //!< More was recorded than its whole frames
    std::vector<std::string> warnings{};
    std::vector<time_stamp> stamps{}; //!< After the segments

    //! These take the stamps as segments too.
    size_t segment_count() const { return segments.size() + stamps.size(); }
    capture_segment segment(size_t number) const;
};

class sample_reader
{
public:
    virtual ~sample_reader() = default;

    virtual sample_encoding encoding() const = 0;

    //! \p first and \p count are in samples, and need not make whole frames. Any thread
    //! may call it.
    virtual void read_stored(int64_t first, int64_t count, unsigned char* out) const = 0;

    //! The same as complex floats, on which full scale is 1.
    void read(int64_t first, int64_t count, complex* samples) const;
};

struct capture {
    capture_info info;
    std::unique_ptr<sample_reader> samples;
};

//! Refuses a file that is damaged or contradicts \p options. Several files are one
//! capture, in the order given.
capture open_capture(const std::vector<path>& names, const capture_options& options);

} // namespace gr::sar::io

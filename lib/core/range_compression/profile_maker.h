// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/range_compression.h>

#include <algorithm>

namespace gr::sar {

//! Turns one kind of input into range profiles, a batch of rows at a time.
class profile_maker
{
public:
    virtual ~profile_maker() = default;

    virtual int bins() const = 0;
    virtual int rows() const = 0;

    //! Takes a pulse into the next row, counting from 0, and describes its profile.
    virtual pulse load(int row, pulse described, const complex* samples) = 0;

    virtual void transform(int rows) = 0;

    //! A row's bins, which last until the next call. Rows are asked for once, in order.
    virtual complex* profile(int row, const pulse& described) = 0;
};

//! The least number of bins a resolution cell, which leaves room to interpolate.
constexpr double least_oversampling = 1.25;

//! A window spreads each sample this far, which must not wrap round to the other end.
constexpr int window_spread = 32;

//! How many rows of this length are worth a call, and still fit the cache.
constexpr int rows_a_batch(int length) { return std::clamp((1 << 18) / length, 1, 1024); }

// The back end in `options` is resolved. `raw` is the aperture's first pulse.
std::unique_ptr<profile_maker> from_range(const range_options& options, int samples);
std::unique_ptr<profile_maker>
from_frequency(const range_options& options, int samples, int room_for_samples);
std::unique_ptr<profile_maker>
from_fmcw(const range_options& options, int samples, const pulse& raw);
std::unique_ptr<profile_maker>
from_impulse(const range_options& options, int samples, const pulse& raw);
std::unique_ptr<profile_maker>
from_pulsed(const range_options& options, int samples, int channels, const pulse& raw);

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/pulse_order.h"
#include <gnuradio/sar/range_compression.h>

namespace gr::sar {

//! Averages profiles in groups. Group g holds those with indices from g * size.
class presummer
{
public:
    using destination = range_compressor::destination;

    explicit presummer(int64_t size);

    //! How many groups so many pulses make.
    std::optional<int64_t> groups_in(std::optional<int64_t> pulses) const;

    void begin(std::optional<int64_t> expected_pulses);

    //! Gives a group once it is whole, and drops one that never will be.
    void add(const pulse& profile,
             const std::vector<complex>& bins,
             const destination& place_for);

    //! As range_compressor::end().
    std::optional<int64_t> end(std::optional<int64_t> pulse_count,
                               const destination& place_for);

private:
    void accumulate(pulse profile, const std::vector<complex>& bins);
    void give(const destination& place_for);

    int64_t d_size;
    std::optional<int64_t> d_expected;
    pulse_order d_order;
    int64_t d_members = 0;
    pulse d_mean;
    std::vector<complex> d_sum;
};

} // namespace gr::sar

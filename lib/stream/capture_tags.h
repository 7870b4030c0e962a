// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The tags of a UHD source, as the capture blocks read and write them.

#include "core/require.h"
#include "io/capture_time.h"

#include <pmt/pmt.h>

namespace gr::sar::capture_tags {

struct keys {
    pmt::pmt_t time = pmt::intern("rx_time");
    pmt::pmt_t rate = pmt::intern("rx_rate");
    pmt::pmt_t frequency = pmt::intern("rx_freq");
};

inline pmt::pmt_t from_time(io::capture_time time)
{
    return pmt::make_tuple(pmt::from_uint64(time.seconds),
                           pmt::from_double(time.fraction));
}

inline double to_number(const pmt::pmt_t& value)
{
    if (pmt::is_uint64(value))
        return static_cast<double>(pmt::to_uint64(value));
    require(pmt::is_real(value) || pmt::is_integer(value), "it is not a number");
    return pmt::to_double(value);
}

inline io::capture_time to_time(const pmt::pmt_t& value)
{
    require(pmt::is_tuple(value) && pmt::length(value) == 2,
            "it is not a tuple of whole seconds and a fraction");
    return io::capture_time{} + to_number(pmt::tuple_ref(value, 0)) +
           to_number(pmt::tuple_ref(value, 1));
}

} // namespace gr::sar::capture_tags

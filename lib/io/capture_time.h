// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/radio_time.h"

#include <cstdint>
#include <optional>
#include <string>

namespace gr::sar {

//! The result's fraction is from 0 up to 1. Refuses one before 1970 or after 9999.
radio_time operator+(radio_time time, double seconds);
double operator-(radio_time later, radio_time earlier);

} // namespace gr::sar

namespace gr::sar::io {

//! The end of the year 9999, after which RFC 3339 has no dates.
constexpr int64_t last_datable_second = 253'402'300'799;

struct written_time {
    radio_time time;
    double resolution; //!< What its last digit counts, in seconds
};

//! Reads RFC 3339. A time with no zone is in UTC.
std::optional<written_time> parse_datetime(const std::string& text);

//! Writes RFC 3339, with as many digits as it takes to read back the same.
std::string format_datetime(radio_time time);

} // namespace gr::sar::io

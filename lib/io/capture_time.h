// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gr::sar::io {

//! Unix time in two parts, as UHD keeps it: one double is too coarse to name a sample.
struct capture_time {
    int64_t seconds = 0;
    double fraction = 0; //!< From 0 up to 1
};

//! The end of the year 9999, after which RFC 3339 has no dates.
constexpr int64_t last_datable_second = 253'402'300'799;

//! Refuses a result before 1970 or after 9999.
capture_time operator+(capture_time time, double seconds);
double operator-(capture_time later, capture_time earlier);

struct written_time {
    capture_time time;
    double resolution; //!< What its last digit counts, in seconds
};

//! Reads RFC 3339. A time with no zone is in UTC.
std::optional<written_time> parse_datetime(const std::string& text);

//! Writes RFC 3339, with as many digits as it takes to read back the same.
std::string format_datetime(capture_time time);

} // namespace gr::sar::io

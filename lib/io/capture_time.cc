// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/capture_time.h"
#include "core/require.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <string_view>

namespace gr::sar {

radio_time operator+(radio_time time, double seconds)
{
    const double whole = std::floor(seconds);
    const double fraction = time.fraction + (seconds - whole);
    const double total = static_cast<double>(time.seconds) + whole + std::floor(fraction);
    require(total >= 0 && total <= static_cast<double>(io::last_datable_second),
            "a sample's time falls outside the years 1970 to 9999; check the times and "
            "the sample rate");
    return { static_cast<int64_t>(total), fraction - std::floor(fraction) };
}

double operator-(radio_time later, radio_time earlier)
{
    return static_cast<double>(later.seconds - earlier.seconds) +
           (later.fraction - earlier.fraction);
}

} // namespace gr::sar

namespace gr::sar::io {
namespace {

//! Whether \p text has the shape of \p pattern, in which 0 stands for any digit.
bool has_shape(std::string_view text, std::string_view pattern)
{
    const auto fits = [](char found, char wanted) {
        return wanted == '0' ? found >= '0' && found <= '9' : found == wanted;
    };
    return std::equal(text.begin(), text.end(), pattern.begin(), pattern.end(), fits);
}

int digits_at(std::string_view text, size_t place, size_t count = 2)
{
    return std::stoi(std::string(text.substr(place, count)));
}

std::optional<int64_t> unix_seconds(std::string_view date, std::string_view clock)
{
    if (!has_shape(date, "0000-00-00") || !has_shape(clock, "00:00:00"))
        return {};
    std::tm asked{};
    asked.tm_year = digits_at(date, 0, 4) - 1900;
    asked.tm_mon = digits_at(date, 5) - 1;
    asked.tm_mday = digits_at(date, 8);
    asked.tm_hour = digits_at(clock, 0);
    asked.tm_min = digits_at(clock, 3);
    const int second = digits_at(clock, 6);
    std::tm carried = asked; // timegm() turns 30 February into a day in March
    const int64_t minute = timegm(&carried);
    if (carried.tm_mon != asked.tm_mon || carried.tm_mday != asked.tm_mday ||
        carried.tm_min != asked.tm_min || second > 60)
        return {};
    return minute + second;
}

std::optional<int> seconds_ahead_of_utc(std::string_view zone)
{
    if (zone.empty() || zone == "Z" || zone == "z")
        return 0;
    const std::string_view size = zone.substr(1);
    if ((zone[0] != '+' && zone[0] != '-') ||
        !(has_shape(size, "00:00") || has_shape(size, "0000")))
        return {};
    const int minutes = 60 * digits_at(size, 0) + digits_at(size, size.size() - 2);
    return minutes * (zone[0] == '-' ? -60 : 60);
}

} // namespace

std::optional<written_time> parse_datetime(const std::string& text)
{
    constexpr size_t clock_end = 19;
    if (text.size() < clock_end || text.find_first_of("Tt ") != 10)
        return {};
    std::string_view rest = std::string_view(text).substr(clock_end);
    std::string digits;
    if (rest.find_first_of(".,") == 0) {
        digits = rest.substr(1, rest.find_first_not_of("0123456789", 1) - 1);
        rest.remove_prefix(1 + digits.size());
    }
    const auto seconds = unix_seconds(text.substr(0, 10), text.substr(11, 8));
    const auto zone = seconds_ahead_of_utc(rest);
    if (!seconds || !zone)
        return {};
    const std::string decimal = "0." + digits;
    double fraction = 0;
    std::from_chars(decimal.data(), decimal.data() + decimal.size(), fraction);
    return written_time{ radio_time{ *seconds - *zone, 0 } + fraction,
                         std::pow(10.0, -static_cast<double>(digits.size())) };
}

std::string format_datetime(radio_time time)
{
    std::array<char, 400> decimal{}; // The smallest double has 324 places
    std::to_chars(decimal.data(),
                  decimal.data() + decimal.size() - 1,
                  time.fraction,
                  std::chars_format::fixed);
    const char* digits = &decimal[2]; // After "0.", or empty after "0"
    return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:0<9}Z", fmt::gmtime(time.seconds), digits);
}

} // namespace gr::sar::io

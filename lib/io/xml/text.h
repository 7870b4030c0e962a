// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Words and numbers from a file that nobody vouches for.

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace gr::sar::io {

inline std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

//! One short line of ASCII, safe on a terminal and in a Python string.
inline std::string printable(std::string_view text)
{
    constexpr size_t longest = 200;
    std::string result(trimmed(text).substr(0, longest));
    std::replace_if(
        result.begin(), result.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return result;
}

//! Nothing unless all of \p text is a number that fits.
template <class Number>
std::optional<Number> to_number(std::string_view text)
{
    text = trimmed(text);
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    Number value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace gr::sar {

//! Refuses bad input. The message should name the cause and, where it can, the remedy.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args)
{
    throw std::invalid_argument(fmt::format(message, std::forward<Args>(args)...));
}

template <class... Args>
void require(bool condition, fmt::format_string<Args...> message, Args&&... args)
{
    if (!condition)
        refuse(message, std::forward<Args>(args)...);
}

} // namespace gr::sar

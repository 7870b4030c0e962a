// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gr::sar {

/*!
 * \brief How an enum is spelt in Python, GRC, tags and files.
 *
 * Each enum specialises this with `what` (the option's name) and `list` (one name a
 * value, in order).
 */
template <class Enum>
struct names;

template <class Enum>
std::string name_of(Enum value)
{
    return names<Enum>::list.at(static_cast<size_t>(value));
}

//! Throws std::invalid_argument, listing the choices, if \p name is none of them.
template <class Enum>
Enum from_name(std::string_view name)
{
    std::string choices;
    for (size_t i = 0; i < names<Enum>::list.size(); ++i) {
        if (name == names<Enum>::list[i])
            return static_cast<Enum>(i);
        choices += (i > 0 ? ", " : "") + std::string(names<Enum>::list[i]);
    }
    throw std::invalid_argument("unknown " + std::string(names<Enum>::what) + " '" +
                                std::string(name) + "'; use one of " + choices);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/names.h>

#include <array>

namespace gr::sar {

//! What a stream port or an image holds.
enum class item_type { complex64, float32 };

template <>
struct names<item_type> {
    static constexpr auto what = "type";
    static constexpr std::array list{ "complex", "float" };
};

//! How many floats one item is.
constexpr size_t floats_in(item_type type)
{
    return type == item_type::complex64 ? 2 : 1;
}

} // namespace gr::sar

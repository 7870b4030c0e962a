// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "bindings.h"

#include <variant>

namespace gr::sar::bindings {

using capture_files =
    std::variant<std::filesystem::path, std::vector<std::filesystem::path>>;

inline std::vector<std::filesystem::path> paths_of(const capture_files& given)
{
    const auto* one = std::get_if<0>(&given);
    return one != nullptr ? std::vector{ *one } : std::get<1>(given);
}

} // namespace gr::sar::bindings

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/pulse_supply.h"

#include <filesystem>
#include <memory>

namespace gr::sar::io {

//! AFRL Gotcha files, in the order given, as one aperture of frequency samples. All are
//! checked at once, and one at a time is held in memory.
std::unique_ptr<pulse_supply> open_gotcha(const std::vector<std::filesystem::path>& files,
                                          bool autofocus);

} // namespace gr::sar::io

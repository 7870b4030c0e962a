// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <string>

namespace gr::sar {

//! Refuses, with both figures, if \p bytes is more than this process may ever have: the
//! least of the machine's memory, its container's limit and its address-space limit.
void require_memory(double bytes, const std::string& purpose);

} // namespace gr::sar

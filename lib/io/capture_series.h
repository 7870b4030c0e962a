// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/capture.h"

namespace gr::sar::io {

//! Recordings that each describe themselves, one after another. They must be alike.
capture open_series(const std::vector<path>& names, const capture_options& options);

} // namespace gr::sar::io

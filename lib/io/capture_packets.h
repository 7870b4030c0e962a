// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/capture.h"
#include "io/capture_bytes.h"

namespace gr::sar::io {

//! The samples of \p packets, end to end. It reads every header now, and adds the times
//! and any warnings to \p info, which already has its channels and rate.
std::unique_ptr<capture_bytes> payloads_of(std::unique_ptr<capture_bytes> packets,
                                           const capture_options& options,
                                           int64_t sample_bytes,
                                           capture_info& info);

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Any bytes pass for samples, so a file of another kind must be told by how it starts.

#include "io/file_bytes.h"

namespace gr::sar::io {

bool starts_as_wav(const file_bytes& data);

//! A warning if GNU Radio's detached metadata lies beside this raw file.
std::optional<std::string> unread_header_of(const path& name);

//! Refuses a known container, unless \p header_bytes may step over its header.
void require_bare_samples(const file_bytes& data, int64_t header_bytes);

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// NumPy's format, for two-dimensional arrays.

#include "io/raster_reader.h"

namespace gr::sar::io {

//! As complex64 or float32.
void write_npy(pending_file& out, const image& formed);

//! Any numeric type, byte order and layout, with the info of its sidecar if it has one.
std::unique_ptr<raster_reader> open_npy(const path& name);

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// NumPy's format, for two-dimensional complex64 arrays.

#include "io/files.h"
#include <gnuradio/sar/types.h>

#include <vector>

namespace gr::sar::io {

void write_npy(pending_file& out, const std::vector<complex>& pixels, int rows, int cols);

//! Refuses any other shape.
std::vector<complex> read_npy(const path& name, int rows, int cols);

} // namespace gr::sar::io

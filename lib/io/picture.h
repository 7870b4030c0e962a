// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// An image for the eye: grey levels, as a PNG.

#include "io/files.h"
#include <gnuradio/sar/image_file.h>

namespace gr::sar::io {

//! Pixels with no level are black. A text chunk gives the levels, and `complete`.
void write_png(pending_file& out, const image& formed, const save_options& options);

} // namespace gr::sar::io

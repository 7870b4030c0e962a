// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// An image for the eye: grey levels, as a PNG.

#include "io/files.h"
#include <gnuradio/sar/image_file.h>

namespace gr::sar::io {

//! What a pixel is shown as: dB, unless it is linear. NaN if there is nothing to show.
double level_of(complex pixel, pixel_values values);

//! level_of() each pixel, as the pixels of a float image.
void to_levels(const complex* pixels, size_t count, pixel_values values, complex* out);

//! Pixels with no level are black. A text chunk gives the levels, and `complete`.
void write_png(pending_file& out, const image& formed, const save_options& options);

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The JSON file that says where a .npy image is and what went into it.

#include "io/files.h"
#include <gnuradio/sar/image.h>

namespace gr::sar::io {

path sidecar_of(path image);
void write_sidecar(pending_file& out, const image_info& info);
image_info read_sidecar(const path& name);

} // namespace gr::sar::io

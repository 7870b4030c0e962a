// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/files.h"

namespace gr::sar::io {

//! Refuses a MAT file that matio would misread or crash on: one that is cut short, nests
//! too deeply, or claims more numbers than it holds. The caller names the file.
void check_mat_outline(const path& name);

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Compensated Phase History Data, versions 1.0 and 1.1.

#include "io/file_bytes.h"

#include <gnuradio/sar/cphd_store.h>

namespace gr::sar::io::cphd {

//! As cphd_store::make(). Refusals start with the file's name.
cphd_store::sptr open_channel(file_bytes in, const cphd_options& options);

} // namespace gr::sar::io::cphd

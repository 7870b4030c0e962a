// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/file_bytes.h"

namespace gr::sar::io::cphd {

//! The lines of text that start a file. Each block is known to lie inside the file.
struct header {
    std::string version;
    byte_range xml;
    byte_range parameters;
    byte_range signal;
};

header read_header(file_bytes& in);

} // namespace gr::sar::io::cphd

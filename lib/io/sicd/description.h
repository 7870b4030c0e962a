// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/sicd/image_plane.h"
#include "io/sicd/nitf.h"

namespace gr::sar::io::sicd {

//! The XML, and what the NITF headers repeat of it.
nitf_description describe(const image_info& info, const image_plane& plane);

} // namespace gr::sar::io::sicd

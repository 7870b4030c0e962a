// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the bindings of images, and of their blocks, share.

#include "bindings.h"
#include <gnuradio/sar/image_file.h>

namespace gr::sar::bindings {

using optional_levels = std::optional<std::array<double, 2>>;

//! Real numbers of any type give a float image.
image image_of_array(const py::object& pixels, const std::optional<image_info>& info);

} // namespace gr::sar::bindings

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/track.h>

namespace gr::sar {

//! Returns \p place, unless it is no latitude, longitude and height, which it refuses.
geodetic require_on_earth(const geodetic& place);

} // namespace gr::sar

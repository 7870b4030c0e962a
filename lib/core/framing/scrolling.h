// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The geometry of a grid that follows the platform.

#include <gnuradio/sar/grid.h>

namespace gr::sar {

struct pixel_shift {
    int64_t rows = 0;
    int64_t cols = 0;
};

//! Refuses a grid that cannot scroll.
void require_scrollable(const grid& pixels);

//! The whole-pixel move, within the grid's plane, that comes nearest to \p travel.
pixel_shift nearest_shift(const grid& pixels, vec3 travel);

grid shifted(const grid& pixels, pixel_shift by);

//! Makes an image follow its grid's move, with zeros on the new ground.
void shift(std::vector<complex>& image, const grid& pixels, pixel_shift by);

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image.h>

namespace gr::sar::io::gdal {

//! GDAL's six numbers, which take a column and row to the map. They count from the first
//! pixel's corner, where a grid counts from its centre.
using geotransform = std::array<double, 6>;

//! In the grid's own metres if there is no map. A grid that covers no ground has none.
std::optional<geotransform> geotransform_of(const image_info& info);

grid grid_of(const geotransform& t, int rows, int cols);

//! Whether both are absent, or place every pixel alike to a fiftieth of its size.
bool agree(const std::optional<geotransform>& a,
           const std::optional<geotransform>& b,
           const grid& pixels);

} // namespace gr::sar::io::gdal

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/susan/job.h"

namespace gr::sar::susan {

//! Writes one tile's means or responses.
void filter_tile_simd(const job& work, int tile_number);

//! Adds the corners in one row of the responses.
void find_corners_simd(const job& work, int row, std::vector<corner>& corners);

} // namespace gr::sar::susan

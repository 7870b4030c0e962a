// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Where in the input a row of the output reads.

#include "core/resampling/output_grid.h"
#include "core/resampling/scene.h"

namespace gr::sar::resampling {

//! Writes one coordinate of each of the row's \p cols pixels. \p streamed is null, or the
//! row's further offsets.
void place_row(const affine_map& base,
               const offset_field& offsets,
               const float* streamed,
               int row,
               int cols,
               double* positions);

//! The input rows that pixels at these \p y read.
row_range rows_read(const footprint& az, const double* y, int count);

//! The least range that holds both.
row_range joined(row_range a, row_range b);

} // namespace gr::sar::resampling

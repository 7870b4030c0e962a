// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Where in the input a row of the output reads.

#include "core/resampling/output_grid.h"
#include "core/work_queue.h"

#include <tuple>

namespace gr::sar::resampling {

//! Works out one coordinate, a strip at a time, in a queue's memory.
class axis_positions
{
public:
    //! \p offsets must outlive it.
    axis_positions(const offset_field& offsets, work_queue& queue);

    //! Queues some rows, which last until the next call. \p streamed is null, or their
    //! further offsets.
    double*
    place(const affine_map& base, row_range rows, int cols, const float* streamed);

private:
    template <class Value>
    const Value* reached(const Value* values, size_t count, work_array<Value>& copy);
    template <class Value>
    const Value*
    rows_of(const shared_raster<Value>& raster, row_range rows, work_array<Value>& copy);

    const offset_field& d_offsets;
    work_queue& d_queue;
    work_array<double> d_numbers;
    work_array<float> d_floats;
    work_array<double> d_doubles;
    std::tuple<std::vector<float>, std::vector<double>> d_read; //!< From a file
    work_array<float> d_streamed;
    work_array<double> d_positions;
};

//! The input rows that pixels with this reach read.
row_range rows_read(const footprint& az, row_reach reach);

//! The least range that holds both.
row_range joined(row_range a, row_range b);

} // namespace gr::sar::resampling

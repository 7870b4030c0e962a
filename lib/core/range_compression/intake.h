// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/widening.h"
#include "core/work_queue.h"

#include <gnuradio/sar/range_compression.h>

namespace gr::sar {

//! Brings stored samples into a queue's memory as rows of complex floats, and keeps the
//! record of what is wrong with each row.
class intake
{
public:
    intake(const range_options& options, work_queue& queue);

    void begin(size_t rows, size_t samples);

    //! Queues \p count pulses of a batch into the rows from \p row on.
    void load(const pulse_batch& batch, size_t first, size_t count, size_t row);

    //! Queues the check of the first \p rows, after which they have our sign of phase.
    sample_rows screen(int rows);

    //! A row_fault for each row, which later steps may add to until report().
    int* faults() const { return d_faults.data(); }
    void report(int rows);

    //! Waits for the report. Returns how many rows are sound, and why the next is not.
    std::pair<int, std::string> first_fault(const std::vector<pulse>& inputs);

private:
    work_queue& d_queue;
    float d_imaginary_scale;
    size_t d_capacity = 0;
    sample_rows d_rows{};
    work_array<unsigned char> d_stored;
    work_array<widen_step::scaling> d_scalings;
    work_array<sample> d_samples;
    work_array<int> d_faults;
    std::shared_ptr<int> d_reported;
};

} // namespace gr::sar

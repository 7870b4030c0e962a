// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/cpu_kernels.h"
#include "core/factorized/factorizer.h"

namespace gr::sar::bp::factorized {

//! Runs each block's schedule on the CPU's threads.
class cpu_factorizer : public factorizer
{
public:
    using factorizer::factorizer;

    //! Adds one tile of the kernels' work to the image, on any thread.
    using tile_adder = std::function<void(const cpu_work&, int tile_index)>;

    void add(const pulse_block& block,
             const parts<float>* samples,
             const cost_model& costs,
             complex* image,
             const tile_adder& add_tile);

private:
    void
    convert(const schedule& jobs, const pulse_block& block, const parts<float>* samples);
    void reduce(const schedule& jobs, const step& each, const pulse_block& block);
    void finish(const schedule& jobs,
                const step& each,
                const leaf& at,
                const parts<float>* samples,
                cpu_work work,
                const tile_adder& add_tile) const;

    std::vector<std::vector<parts<float>>>
        d_rows; //!< The whole image's, and each stage's
};

//! Fills one row of the whole image, on the widest SIMD that this CPU has.
void convert_simd(const converted_row& where,
                  const shifter& filter,
                  const parts<float>* samples,
                  int bins,
                  parts<float>* row);

//! The last three pointers are to the job's own first weight and rows.
void reduce_simd(const reduction& job,
                 const stage_shape& shape,
                 const shifter& filter,
                 const staged_pulse* pulses,
                 const int* row_pulses,
                 const float* weights,
                 const parts<float>* input,
                 parts<float>* output);

} // namespace gr::sar::bp::factorized

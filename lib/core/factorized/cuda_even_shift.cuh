// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/factorized/cuda_kernels.h"

namespace gr::sar::bp::factorized {

//! The filter and the turn that move a row. It starts on an even sample, so that loads
//! take two samples each.
struct alignas(16) even_shift {
    static constexpr int length = row_taps + 1;

    float taps[length];
    float cos;
    float sin;
    int first_pair;

    //! Of one of a job's input rows.
    __device__ static even_shift of(const device_block& block,
                                    const reduction& job,
                                    const stage_shape& shape,
                                    const shifter& filter,
                                    int row)
    {
        const staged_pulse& pulse = block.pulses[block.row_pulses[job.pulses + row]];
        const row_offset at = row_offset::of(job, shape, filter, pulse);
        const int start = job.input + row * shape.input_bins + at.start;
        const auto angle = float(2 * pi * at.turns);
        even_shift even{ {}, cosf(angle), sinf(angle), start / 2 };
        float later = 0;
#pragma unroll
        for (int t = 0; t < length; ++t) {
            const float same = t < row_taps ? filter.weight(t, at.fraction) : 0;
            even.taps[t] = start % 2 == 0 ? same : later;
            later = same;
        }
        return even;
    }

    __device__ float2 operator()(const float2* samples) const
    {
        return product(filtered(samples, taps, length), float2{ cos, sin });
    }
};

} // namespace gr::sar::bp::factorized

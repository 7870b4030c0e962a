// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/cuda_kernels.h"

namespace gr::sar::bp {

//! Fills one pulse's fine bins, padding included, as one of \p threads that share them.
__device__ inline void oversample(const staged_pulse& pulse,
                                  const float2* coarse,
                                  device_filter filter,
                                  float2* fine,
                                  int thread,
                                  int threads)
{
    const int bins = pulse.bins;
    const float2* from = coarse + pulse.coarse_offset;
    float2* to = fine + pulse.offset;
    for (int bin = thread - profile_padding; bin < bins + profile_padding; bin += threads)
        to[bin] = bin < 0 || bin >= bins
                      ? float2{ 0, 0 }
                      : filtered(from + bin / filter.factor,
                                 filter.weights + bin % filter.factor * filter.taps,
                                 filter.taps);
}

} // namespace gr::sar::bp

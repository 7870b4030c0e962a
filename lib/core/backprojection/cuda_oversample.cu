// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/cuda_kernels.h"
#include "core/gpu/runtime.h"

namespace gr::sar::bp {
namespace {

constexpr int threads = 256;
constexpr int blocks_a_pulse = 16;

__global__ void oversample(const staged_pulse* __restrict__ pulses,
                           const float2* __restrict__ coarse,
                           const float* __restrict__ weights,
                           int factor,
                           int taps,
                           float2* __restrict__ fine)
{
    const staged_pulse& pulse = pulses[blockIdx.y];
    const int first = blockIdx.x * threads + threadIdx.x - profile_padding;
    for (int bin = first; bin < pulse.bins + profile_padding;
         bin += blocks_a_pulse * threads)
        fine[pulse.offset + bin] =
            bin < 0 || bin >= pulse.bins
                ? float2{ 0, 0 }
                : filtered(coarse + pulse.coarse_offset + bin / factor,
                           weights + bin % factor * taps,
                           taps);
}

} // namespace

void launch_oversample(const staged_pulse* pulses,
                       int pulse_count,
                       const float2* coarse,
                       const oversampler& filter,
                       const float* weights,
                       float2* fine,
                       cudaStream_t stream)
{
    oversample<<<dim3(blocks_a_pulse, pulse_count), threads, 0, stream>>>(
        pulses, coarse, weights, filter.factor, filter.taps, fine);
    gpu::check(cudaGetLastError(), "launching the oversampler");
}

} // namespace gr::sar::bp

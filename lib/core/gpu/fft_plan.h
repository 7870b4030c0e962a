// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/gpu/runtime.h"

#include <complex>
#include <string>

namespace gr::sar::gpu {

//! Empty if cuFFT can be used.
std::string cufft_unavailable_reason();

//! Owns a cuFFT plan for a batch of in-place, single-precision transforms.
class fft_plan
{
public:
    fft_plan(int length, int batch, const stream& queue);
    ~fft_plan();
    fft_plan(const fft_plan&) = delete;
    fft_plan& operator=(const fft_plan&) = delete;

    //! Queues the transforms; \p sign is that of the exponent.
    void run(std::complex<float>* data, int sign) const;

private:
    int d_handle = 0;
    cudaStream_t d_stream;
};

} // namespace gr::sar::gpu

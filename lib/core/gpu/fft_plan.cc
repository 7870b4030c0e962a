// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/fft_plan.h"

#include <cufft.h>

#include <stdexcept>
#include <string>

namespace gr::sar::gpu {
namespace {

void check(cufftResult status, const std::string& doing)
{
    if (status != CUFFT_SUCCESS)
        throw std::runtime_error("cuFFT failed while " + doing + ": " +
                                 (status == CUFFT_ALLOC_FAILED
                                      ? "out of memory"
                                      : "error " + std::to_string(status)));
}

} // namespace

fft_plan::fft_plan(int length, int batch, const stream& queue) : d_stream(queue.get())
{
    check(cufftPlanMany(&d_handle,
                        1,
                        &length,
                        nullptr,
                        1,
                        length,
                        nullptr,
                        1,
                        length,
                        CUFFT_C2C,
                        batch),
          "planning transforms of " + std::to_string(length) + " samples");
}

fft_plan::~fft_plan() { cufftDestroy(d_handle); }

void fft_plan::run(std::complex<float>* data, int sign) const
{
    auto* samples = reinterpret_cast<cufftComplex*>(data);
    check(cufftSetStream(d_handle, d_stream), "choosing a stream");
    check(cufftExecC2C(d_handle, samples, samples, sign), "transforming");
}

} // namespace gr::sar::gpu

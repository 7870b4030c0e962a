// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/fft_plan.h"
#include <gnuradio/sar/backend.h>

namespace gr::sar {
namespace {

__global__ void nothing() {}

std::string probe()
{
    // Looking a kernel up also fails if this build has no code for the device.
    cudaFuncAttributes attributes;
    const cudaError_t status = cudaFuncGetAttributes(&attributes, nothing);
    cudaGetLastError();
    if (status == cudaErrorInsufficientDriver)
        return "there is no NVIDIA driver, or it is older than this build's CUDA";
    return status == cudaSuccess ? gpu::cufft_unavailable_reason()
                                 : cudaGetErrorString(status);
}

} // namespace

std::string cuda_unavailable_reason()
{
    static const std::string reason = probe();
    return reason;
}

} // namespace gr::sar

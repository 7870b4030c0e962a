// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/fft_plan.h"

#include <gnuradio/sar/backend.h>

#include <map>
#include <mutex>

namespace gr::sar {
namespace {

__global__ void nothing() {}

std::string probe(int device)
{
    // Looking a kernel up also fails if this build has no code for the device.
    cudaFuncAttributes attributes;
    cudaError_t status = cudaSetDevice(device);
    if (status == cudaSuccess)
        status = cudaFuncGetAttributes(&attributes, nothing);
    cudaGetLastError();
    if (status == cudaErrorInsufficientDriver)
        return "there is no NVIDIA driver, or it is older than this build's CUDA";
    return status == cudaSuccess ? gpu::cufft_unavailable_reason()
                                 : cudaGetErrorString(status);
}

} // namespace

std::string cuda_unavailable_reason(int device)
{
    static std::mutex mutex;
    static std::map<int, std::string> reasons;
    const std::lock_guard lock(mutex);
    if (reasons.count(device) == 0)
        reasons[device] = probe(device);
    return reasons[device];
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/cuda_kernels.h"
#include "core/gpu/runtime.h"

namespace gr::sar::bp {
namespace {

constexpr size_t threads = 256;

__global__ void merge_layers(float2* image, size_t pixels, int layers)
{
    const size_t i = blockIdx.x * threads + threadIdx.x;
    if (i >= pixels)
        return;
    float2 sum = image[i];
    for (int layer = 1; layer < layers; ++layer) {
        float2& part = image[layer * pixels + i];
        sum = { sum.x + part.x, sum.y + part.y };
        part = { 0, 0 };
    }
    image[i] = sum;
}

} // namespace

void launch_merge_layers(float2* image, size_t pixels, int layers, cudaStream_t stream)
{
    merge_layers<<<divide_up(pixels, threads), threads, 0, stream>>>(
        image, pixels, layers);
    gpu::check(cudaGetLastError(), "merging the image's layers");
}

} // namespace gr::sar::bp

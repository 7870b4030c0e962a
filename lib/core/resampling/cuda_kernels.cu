// SPDX-License-Identifier: GPL-3.0-or-later

// A thread makes one pixel, with its weights in registers. Neighbours share nearly all
// their taps through the L1 cache, so offsets may be as rough as they like.

#include "core/gpu/runtime.h"
#include "core/resampling/cuda_kernels.h"
#include "core/resampling/pixel.h"

namespace gr::sar::resampling {
namespace {

constexpr int tile_cols = 32;
constexpr int tile_rows = 8;
constexpr int threads = tile_cols * tile_rows;

__global__ void remove_carrier(const __grid_constant__ scene given,
                               rows_view input,
                               int first_row,
                               size_t count)
{
    const size_t i = static_cast<size_t>(blockIdx.x) * threads + threadIdx.x;
    if (i >= count)
        return;
    const int row = first_row + static_cast<int>(i / given.rg.length);
    const int col = static_cast<int>(i % given.rg.length);
    parts<float>& pixel = input.row(row)[col];
    pixel = product(pixel,
                    float_phasor(static_cast<float>(wrap(-given.carrier_at(row, col)))));
}

// Kept out of line, so that its arrays cost the common case nothing.
__device__ __noinline__ parts<float>
edge_sum(const scene& given, rows_view input, stencil taps)
{
    return addressed_sum(given, input, taps);
}

template <int Taps>
__device__ parts<float>
inner_sum(const scene& given, const rows_view& input, const stencil& taps)
{
    float weights[Taps];
#pragma unroll
    for (int b = 0; b < Taps; ++b)
        weights[b] = given.rg_weights.at(b, taps.rg_fraction);

    const parts<float> step = float_phasor(taps.phase_step);
    const auto* pixels =
        reinterpret_cast<const float2*>(input.row(taps.top + Taps - 1) + taps.left);
    parts<float> sum{};
#pragma unroll
    for (int a = Taps - 1; a >= 0; --a, pixels -= input.pitch) {
        parts<float> line{};
#pragma unroll
        for (int b = 0; b < Taps; ++b) {
            const float2 pixel = __ldg(pixels + b);
            line = plus_scaled(line, weights[b], { pixel.x, pixel.y });
        }
        sum = plus_scaled(
            product(sum, step), given.az_weights.at(a, taps.az_fraction), line);
    }
    return product(sum, float_phasor(taps.phase));
}

template <int Taps>
__global__ void __launch_bounds__(threads)
    resample_tiles(const __grid_constant__ scene given, rows_view input, strip_view strip)
{
    const unsigned across = divide_up(strip.cols, tile_cols);
    const int row = blockIdx.x / across * tile_rows + threadIdx.y;
    const int col = blockIdx.x % across * tile_cols + threadIdx.x;
    if (row >= strip.rows || col >= strip.cols)
        return;
    const size_t i = static_cast<size_t>(row) * strip.cols + col;
    const double y = __ldcs(strip.y + i);
    const double x = __ldcs(strip.x + i);
    parts<float> value = given.fill;
    if (given.has_value_at(y, x)) {
        const stencil taps = stencil_at(given, y, x, col);
        value = is_inside(given, taps) ? inner_sum<Taps>(given, input, taps)
                                       : edge_sum(given, input, taps);
    }
    __stcs(reinterpret_cast<float2*>(strip.out + i), make_float2(value.x, value.y));
}

} // namespace

void launch_remove_carrier(const scene& given,
                           const rows_view& input,
                           row_range rows,
                           cudaStream_t stream)
{
    const size_t count = static_cast<size_t>(rows.count()) * given.rg.length;
    remove_carrier<<<divide_up<size_t>(count, threads), threads, 0, stream>>>(
        given, input, rows.first, count);
    gpu::check(cudaGetLastError(), "removing a carrier");
}

void launch_resample(const scene& given,
                     const rows_view& input,
                     const strip_view& strip,
                     cudaStream_t stream)
{
    const int tiles = divide_up(strip.rows, tile_rows) * divide_up(strip.cols, tile_cols);
    with_taps(given.az.taps, [&](auto taps) {
        resample_tiles<decltype(taps)::value>
            <<<tiles, dim3(tile_cols, tile_rows), 0, stream>>>(given, input, strip);
    });
    gpu::check(cudaGetLastError(), "resampling a strip");
}

} // namespace gr::sar::resampling

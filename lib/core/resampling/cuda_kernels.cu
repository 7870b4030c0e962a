// SPDX-License-Identifier: GPL-3.0-or-later

// A thread makes two pixels, one above the other, with their weights in registers. Where
// offsets are smooth they share all but a row of their loads. Where they are not, the
// second is made on its own, so offsets may be as rough as they like.

#include "core/gpu/runtime.h"
#include "core/resampling/cuda_kernels.h"
#include "core/resampling/pixel.h"

namespace gr::sar::resampling {
namespace {

constexpr int tile_cols = 32;
constexpr int pairs_down = 4;
constexpr int tile_rows = 2 * pairs_down;
constexpr int threads = tile_cols * pairs_down;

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

// As weight_polynomials::at() for every tap. A kernel is symmetric, so taps that mirror
// each other share all but their constant terms.
template <int Taps>
__device__ void
weigh(const weight_polynomials& fit, float fraction, float (&weights)[Taps])
{
    static_assert(weight_polynomials::terms == 7);
    const float x = fraction - 0.5F;
    const float square = __fmul_rn(x, x);
    const float arch = fmaf(-fraction, fraction, fraction);
    weights[0] = 1; // If it is the only one
#pragma unroll
    for (int tap = 0; tap < Taps / 2; ++tap) {
        const int mirror = Taps - 1 - tap;
        const auto every_other = [&](int first) {
            const float rest =
                fmaf(fit.curve[first + 4][tap], square, fit.curve[first + 2][tap]);
            return fmaf(rest, square, fit.curve[first][tap]);
        };
        const float odd = every_other(1);
        const float even = every_other(2);
        const bool is_inner = tap + 1 == mirror;
        const float left = fmaf(x, odd, fmaf(square, even, fit.curve[0][tap]));
        const float right = fmaf(-x, odd, fmaf(square, even, fit.curve[0][mirror]));
        weights[tap] = fmaf(arch, left, is_inner ? 1 - fraction : 0);
        weights[mirror] = fmaf(arch, right, is_inner ? fraction : 0);
    }
}

// One pixel's sum, by Horner's rule from its last row of taps to its first. Every
// rounding is spelt out, so that a pixel is the same whether or not it is one of a pair.
template <int Taps>
class row_sum
{
public:
    __device__ row_sum(const scene& given, const stencil& taps)
        : d_step(fast_phasor(two_pi * taps.phase_step)), d_phase(two_pi * taps.phase)
    {
        weigh(given.az_weights, taps.az_fraction, d_az_weights);
        weigh(given.rg_weights, taps.rg_fraction, d_rg_weights);
    }

    __device__ void add(int row, const float2 (&pixels)[Taps])
    {
        float2 line{ 0, 0 };
#pragma unroll
        for (int b = 0; b < Taps; ++b)
            line = { fmaf(d_rg_weights[b], pixels[b].x, line.x),
                     fmaf(d_rg_weights[b], pixels[b].y, line.y) };
        line = { __fmul_rn(d_az_weights[row], line.x),
                 __fmul_rn(d_az_weights[row], line.y) };
        if (row < Taps - 1)
            add_product(d_sum, d_step, line);
        d_sum = line;
    }

    __device__ parts<float> result() const
    {
        float2 turned{ 0, 0 };
        add_product(d_sum, fast_phasor(d_phase), turned);
        return { turned.x, turned.y };
    }

private:
    static constexpr auto two_pi = static_cast<float>(2 * pi);

    float d_az_weights[Taps];
    float d_rg_weights[Taps];
    float2 d_step;
    float d_phase;
    float2 d_sum{};
};

// Calls `use` with each of `Rows` rows of taps, from the last to the first. A row below
// the stencil is read only if `has_next`, as it may not exist.
template <int Taps, int Rows, class Use>
__device__ void
for_each_row(const rows_view& input, const stencil& taps, bool has_next, Use use)
{
    const auto* from =
        reinterpret_cast<const float2*>(input.row(taps.top + Taps - 1) + taps.left);
#pragma unroll
    for (int row = Rows - 1; row >= 0; --row) {
        const float2* start = from + (row == Taps && has_next ? input.pitch : 0);
        asm("" : "+l"(start)); // Or the compiler keeps two addresses for each row.
        float2 pixels[Taps];
#pragma unroll
        for (int b = 0; b < Taps; ++b)
            pixels[b] = __ldg(start + b);
        use(row, pixels);
        if (row < Taps)
            from = start - input.pitch;
    }
}

// These two are kept out of line, so that they cost the common case nothing.
template <int Taps>
__device__ __noinline__ parts<float>
single_sum(const scene& given, rows_view input, stencil taps)
{
    row_sum<Taps> sum(given, taps);
    for_each_row<Taps, Taps>(
        input, taps, false, [&](int row, const auto& pixels) { sum.add(row, pixels); });
    return sum.result();
}

template <int Taps>
__device__ __noinline__ parts<float>
value_at(const scene& given, rows_view input, double y, double x, int col)
{
    if (given.is_inner(y, x))
        return single_sum<Taps>(given, input, stencil_at<true>(given, y, x, col));
    if (!given.has_value_at(y, x))
        return given.fill;
    return addressed_sum(given, input, stencil_at(given, y, x, col));
}

__device__ void prefetch(const void* address)
{
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// A pixel waits for its position and then for its taps. So each tile has the cache fetch
// both for the one that is `rows_ahead` below it.
template <int Taps, bool Plain>
__global__ void __launch_bounds__(threads, Taps <= 8 ? 5 : 4)
    resample_tiles(const __grid_constant__ scene given,
                   rows_view input,
                   strip_view strip,
                   int rows_ahead)
{
    // A grid is too short for a tall strip, which goes on in its third dimension.
    const int row = (blockIdx.z * gridDim.y + blockIdx.y) * tile_rows + 2 * threadIdx.y;
    const int col = blockIdx.x * tile_cols + threadIdx.x;
    if (row >= strip.rows || col >= strip.cols)
        return;
    const size_t first = static_cast<size_t>(row) * strip.cols + col;
    const size_t second = first + (row + 1 < strip.rows ? strip.cols : 0);
    const double upper_y = __ldcs(strip.y + first);
    const double upper_x = __ldcs(strip.x + first);
    const double lower_y = __ldcs(strip.y + second);
    const double lower_x = __ldcs(strip.x + second);
    const int ahead = rows_ahead + threadIdx.x % 2;
    if (ahead < strip.rows - row) {
        const unsigned later = ahead * strip.cols;
        prefetch(strip.y + first + later);
        prefetch(strip.x + first + later);
    }
    const auto store = [&](size_t place, parts<float> value) {
        __stcs(reinterpret_cast<float2*>(strip.out) + place,
               make_float2(value.x, value.y));
    };
    if (!(given.is_inner(upper_y, upper_x) & given.is_inner(lower_y, lower_x))) {
        store(first, value_at<Taps>(given, input, upper_y, upper_x, col));
        store(second, value_at<Taps>(given, input, lower_y, lower_x, col));
        return;
    }

    double upper_doppler = given.doppler;
    double lower_doppler = given.doppler;
    if (given.has_doppler_table()) { // One branch, so that the two pixels' loads overlap
        upper_doppler = given.doppler_at<true>(upper_y, upper_x);
        lower_doppler = given.doppler_at<true>(lower_y, lower_x);
    }
    constexpr int plain_taps = Plain ? Taps : 0;
    const stencil upper =
        stencil_for<plain_taps>(given, upper_y, upper_x, col, upper_doppler);
    const stencil lower =
        stencil_for<plain_taps>(given, lower_y, lower_x, col, lower_doppler);
    if (Taps + ahead < input.rows.end - upper.top)
        prefetch(input.row(upper.top + Taps + ahead) + upper.left);
    const bool is_paired = lower.top == upper.top + 1 && lower.left == upper.left;
    // Upper pixels with no pair come along, as they would otherwise need a turn more.
    if (__any_sync(__activemask(), is_paired)) {
        row_sum<Taps> upper_sum(given, upper);
        row_sum<Taps> lower_sum(given, lower);
        for_each_row<Taps, Taps + 1>(
            input, upper, is_paired, [&](int n, const auto& pixels) {
                if (n > 0)
                    lower_sum.add(n - 1, pixels);
                if (n < Taps)
                    upper_sum.add(n, pixels);
            });
        store(first, upper_sum.result());
        if (!is_paired)
            for_each_row<Taps, Taps>(input, lower, false, [&](int n, const auto& pixels) {
                lower_sum.add(n, pixels);
            });
        store(second, lower_sum.result());
    } else {
        store(first, single_sum<Taps>(given, input, upper));
        store(second, single_sum<Taps>(given, input, lower));
    }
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
    constexpr int max_grid_height = 65535;
    const int down = divide_up(strip.rows, tile_rows);
    const dim3 tiles(divide_up(strip.cols, tile_cols),
                     std::min(down, max_grid_height),
                     divide_up(down, max_grid_height));
    // What is fetched ahead takes an eighth of the cache.
    constexpr int bytes_per_pixel = 2 * sizeof(double) + sizeof(float2);
    const int rows_ahead =
        gpu::device_attribute(cudaDevAttrL2CacheSize) / 8 / bytes_per_pixel / strip.cols;
    with_taps(given.az.taps, [&](auto count) {
        constexpr int taps = decltype(count)::value;
        // Longer kernels would gain too little from a plain form.
        const auto kernel = given.is_plain()
                                ? resample_tiles<taps, (taps > 1 && taps <= 8)>
                                : resample_tiles<taps, false>;
        kernel<<<tiles, dim3(tile_cols, pairs_down), 0, stream>>>(
            given, input, strip, rows_ahead);
    });
    gpu::check(cudaGetLastError(), "resampling a strip");
}

} // namespace gr::sar::resampling

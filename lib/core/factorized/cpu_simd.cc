// SPDX-License-Identifier: GPL-3.0-or-later

// The CPU's filters. Highway compiles this file once for each instruction set.

#include "core/factorized/cpu.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/factorized/cpu_simd.cc"
#include <hwy/foreach_target.h>
// This order matters: foreach_target.h includes the rest of this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::sar::bp::factorized::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using floats = hn::CappedTag<float, 16>;
constexpr size_t lanes = hn::MaxLanes(floats());

// A group is moved a piece at a time, which the nearest caches hold until it is blended.
constexpr int piece_rows = 32;
constexpr int piece_bins = 17 * row_quantum;
using piece = std::array<std::array<float, 2 * size_t{ piece_bins }>, piece_rows>;

void move_row(const row_shift& shift, const float* input, int count, float* moved)
{
    const floats tag;
    std::array<hn::Vec<floats>, row_taps> taps;
    for (int t = 0; t < row_taps; ++t)
        taps[t] = hn::Set(tag, shift.taps[t]);
    for (int i = 0; i < count; i += lanes) {
        auto sum = hn::Mul(taps[0], hn::LoadU(tag, input + i));
        SAR_UNROLL
        for (int t = 1; t < row_taps; ++t)
            sum = hn::MulAdd(taps[t], hn::LoadU(tag, input + i + 2 * t), sum);
        hn::Store(sum, tag, moved + i);
    }
    const parts<float> turn{ shift.cos, shift.sin };
#pragma omp simd
    for (int i = 0; i < count; i += 2) {
        const parts<float> turned = product({ moved[i], moved[i + 1] }, turn);
        moved[i] = turned.x;
        moved[i + 1] = turned.y;
    }
}

// Adds two vectors of a few output rows, which stay in registers while the inputs go by.
template <int Outputs>
HWY_INLINE void blend(const piece& moved,
                      int rows,
                      int column,
                      const float* weights,
                      bool is_first,
                      float* output,
                      size_t stride)
{
    const floats tag;
    std::array<hn::Vec<floats>, 2 * size_t{ Outputs }> sums;
    SAR_UNROLL
    for (int n = 0; n < 2 * Outputs; ++n)
        sums[n] = is_first ? hn::Zero(tag)
                           : hn::LoadU(tag, output + n / 2 * stride + n % 2 * lanes);
    for (int row = 0; row < rows; ++row, weights += most_kept) {
        const auto left = hn::Load(tag, &moved[row][column]);
        const auto right = hn::Load(tag, &moved[row][column + lanes]);
        SAR_UNROLL
        for (int n = 0; n < Outputs; ++n) {
            const auto weight = hn::Set(tag, weights[n]);
            sums[2 * n] = hn::MulAdd(weight, left, sums[2 * n]);
            sums[2 * n + 1] = hn::MulAdd(weight, right, sums[2 * n + 1]);
        }
    }
    SAR_UNROLL
    for (int n = 0; n < 2 * Outputs; ++n)
        hn::StoreU(sums[n], tag, output + n / 2 * stride + n % 2 * lanes);
}

template <int Outputs = 4, class... Arguments>
HWY_INLINE void blend_up_to(int outputs, const Arguments&... arguments)
{
    if (outputs >= Outputs)
        blend<Outputs>(arguments...);
    else if constexpr (Outputs > 1)
        blend_up_to<Outputs - 1>(outputs, arguments...);
}

} // namespace

void reduce(const reduction& job,
            const stage_shape& shape,
            const row_shift* shifts,
            const float* weights,
            const parts<float>* input,
            parts<float>* output)
{
    alignas(64) piece moved;
    const size_t stride = 2 * static_cast<size_t>(shape.output_bins);
    for (int bin = 0; bin < shape.output_bins; bin += piece_bins) {
        const int count = 2 * std::min(piece_bins, shape.output_bins - bin);
        for (int first = 0; first < job.inputs; first += piece_rows) {
            const int rows = std::min(piece_rows, job.inputs - first);
            for (int row = first; row < first + rows; ++row)
                move_row(shifts[row],
                         &input[row * shape.input_bins + shifts[row].start + bin].x,
                         count,
                         moved[row - first].data());
            for (int column = 0; column < count; column += 2 * lanes)
                for (int out = 0; out < job.outputs; out += 4)
                    blend_up_to(job.outputs - out,
                                moved,
                                rows,
                                column,
                                weights + first * most_kept + out,
                                first == 0,
                                &output[bin].x + out * stride + column,
                                stride);
        }
    }
}

// Every sample has weights of its own, so here a vector holds neighbouring taps.
void convert(const converted_row& where,
             const shifter& filter,
             const parts<float>* samples,
             int bins,
             parts<float>* row)
{
    constexpr int width = 8;
    const hn::CappedTag<float, width> tag;
    constexpr int step = hn::MaxLanes(decltype(tag)());
    alignas(64) float terms[2 * shifter::most_taps / width][shifter::terms][width];
    for (int i = 0; i < 2 * filter.taps; ++i)
        for (int n = 0; n < shifter::terms; ++n)
            terms[i / width][n][i % width] = filter.coefficients[i / 2][n];
    const int parts_of_taps = 2 * filter.taps / width;

    std::complex<double> turn = phasor(where.turns);
    const std::complex<double> more = phasor(where.turns_step);
    for (int first = 0; first < bins; first += row_quantum) {
        alignas(64) float sums[row_quantum][width]{};
        for (int i = 0; i < row_quantum; ++i) {
            const double place = where.place + (first + i) * where.place_step;
            const double whole = std::floor(place);
            if (!where.can_read(whole, filter))
                continue;
            const float* in =
                &samples[where.origin + static_cast<int>(whole) - filter.lead()].x;
            const auto x = hn::Set(tag, static_cast<float>(place - whole - 0.5));
            for (int lane = 0; lane < width; lane += step) {
                auto sum = hn::Zero(tag);
                for (int part = 0; part < parts_of_taps; ++part) {
                    auto weight = hn::Load(tag, &terms[part][shifter::terms - 1][lane]);
                    SAR_UNROLL
                    for (int n = shifter::terms - 2; n >= 0; --n)
                        weight =
                            hn::MulAdd(weight, x, hn::Load(tag, &terms[part][n][lane]));
                    sum =
                        hn::MulAdd(weight, hn::LoadU(tag, in + part * width + lane), sum);
                }
                hn::Store(sum, tag, &sums[i][lane]);
            }
        }
        for (int i = 0; i < row_quantum; ++i) {
            const float* s = sums[i];
            const float re = (s[0] + s[2]) + (s[4] + s[6]);
            const float im = (s[1] + s[3]) + (s[5] + s[7]);
            const auto cos = static_cast<float>(turn.real());
            const auto sin = static_cast<float>(turn.imag());
            row[first + i] = product<parts<float>>({ re, im }, { cos, sin });
            turn *= more;
        }
    }
}

} // namespace gr::sar::bp::factorized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::sar::bp::factorized {

HWY_EXPORT(convert);
HWY_EXPORT(reduce);

void convert_simd(const converted_row& where,
                  const shifter& filter,
                  const parts<float>* samples,
                  int bins,
                  parts<float>* row)
{
    HWY_DYNAMIC_DISPATCH(convert)(where, filter, samples, bins, row);
}

void reduce_simd(const reduction& job,
                 const stage_shape& shape,
                 const row_shift* shifts,
                 const float* weights,
                 const parts<float>* input,
                 parts<float>* output)
{
    HWY_DYNAMIC_DISPATCH(reduce)(job, shape, shifts, weights, input, output);
}

} // namespace gr::sar::bp::factorized
#endif

// SPDX-License-Identifier: GPL-3.0-or-later

// The CPU's filters. Highway compiles this file once for each instruction set.

#include "core/factorized/cpu.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/factorized/cpu_simd.cc"
#include <hwy/foreach_target.h>
// This order matters: foreach_target.h includes the rest of this file again.
#include "core/loads-inl.h"
#include "core/phasor-inl.h"
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::sar::bp::factorized::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using floats = hn::CappedTag<float, 16>;
constexpr size_t lanes = hn::MaxLanes(floats());

// A group is moved a piece at a time, which the nearest cache holds until it is blended.
constexpr int piece_rows = 32;
constexpr int piece_bins = 5 * row_quantum;
using piece = std::array<std::array<float, 2 * size_t{ piece_bins }>, piece_rows>;

// Their sums, two inputs and a weight fill the 16 registers of AVX2.
constexpr int outputs_at_once = 6;

// How each of a piece's rows is moved, with a lane for each row. Output sample i is
// (cos + j sin) times the sum of taps[t] input[start + i + t].
struct alignas(64) piece_shifts {
    float taps[row_taps][piece_rows];
    float cos[piece_rows];
    float sin[piece_rows];
    int start[piece_rows];
    int rows;

    //! Of the inputs that are \p chosen among a job's \p members.
    piece_shifts(const reduction& job,
                 const stage_shape& shape,
                 const shifter& filter,
                 const staged_pulse* pulses,
                 const int* members,
                 const int* chosen,
                 int count)
        : rows(count)
    {
        alignas(64) float fractions[piece_rows]{};
        alignas(64) float turns[piece_rows]{};
        for (int row = 0; row < rows; ++row) {
            const row_offset at =
                row_offset::of(job, shape, filter, pulses[members[chosen[row]]]);
            start[row] = at.start;
            fractions[row] = at.fraction;
            turns[row] = static_cast<float>(at.turns);
        }
        for (int t = 0; t < row_taps; ++t) {
#pragma omp simd
            for (int row = 0; row < piece_rows; ++row)
                taps[t][row] = filter.weight(t, fractions[row]);
        }
        const floats tag;
        for (int row = 0; row < piece_rows; row += lanes) {
            const auto turned =
                sar::HWY_NAMESPACE::wrapped_phasor(tag, hn::Load(tag, turns + row));
            hn::Store(turned.x, tag, cos + row);
            hn::Store(turned.y, tag, sin + row);
        }
    }
};

// Turns some samples, whose parts alternate along the lanes.
template <size_t Count>
HWY_INLINE void store_turned(const std::array<hn::Vec<floats>, Count>& in,
                             float cos,
                             float sin,
                             float* out)
{
    const floats tag;
    SAR_UNROLL
    for (size_t n = 0; n < Count; ++n) {
#if HWY_TARGET == HWY_SCALAR
        const auto swapped = in[n ^ 1];
        const auto signed_sin = hn::Set(tag, n % 2 == 0 ? -sin : sin);
#else
        const auto swapped = hn::Reverse2(tag, in[n]);
        const auto signed_sin = hn::OddEven(hn::Set(tag, sin), hn::Set(tag, -sin));
#endif
        hn::StoreU(hn::MulAdd(swapped, signed_sin, hn::Mul(in[n], hn::Set(tag, cos))),
                   tag,
                   out + n * lanes);
    }
}

// Rows are too short for the hardware to foresee, so it also fetches a \p later one.
HWY_NOINLINE void move_row(const piece_shifts& shifts,
                           int row,
                           const float* input,
                           const float* later,
                           int count,
                           float* moved)
{
    const floats tag;
    constexpr int stride = 2 * row_quantum;
    constexpr int vectors = stride / lanes;
    std::array<hn::Vec<floats>, row_taps> taps;
    for (int t = 0; t < row_taps; ++t)
        taps[t] = hn::Set(tag, shifts.taps[t][row]);
    const float cos = shifts.cos[row];
    const float sin = shifts.sin[row];
    for (int i = 0; i < count; i += stride) {
        // Loads are the limit, so each serves every sum that has a tap on it.
        std::array<hn::Vec<floats>, vectors> sums;
#pragma GCC unroll 8
        for (int lane = 0; lane < int{ lanes }; lane += 2) {
#pragma GCC unroll 64
            for (int at = lane; at < stride - int{ lanes } + 2 * row_taps - 1;
                 at += lanes) {
                const auto samples = sar::HWY_NAMESPACE::load_once(tag, input + i + at);
#pragma GCC unroll 32
                for (int n = 0; n < vectors; ++n) {
                    const int past = at - n * int{ lanes };
                    if (past == 0)
                        sums[n] = hn::Mul(taps[0], samples);
                    else if (past > 0 && past % 2 == 0 && past < 2 * row_taps)
                        sums[n] = hn::MulAdd(taps[past / 2], samples, sums[n]);
                }
            }
        }
        hwy::Prefetch(later + i);
        hwy::Prefetch(later + i + stride / 2);
        store_turned(sums, cos, sin, moved + i);
    }
}

// Adds two vectors of a few output rows, which stay in registers while the inputs go by.
template <int Outputs>
HWY_INLINE void blend(const piece& moved,
                      int rows,
                      int column,
                      const float* const* shares,
                      int first_output,
                      float* output,
                      size_t stride)
{
    const floats tag;
    std::array<hn::Vec<floats>, 2 * size_t{ Outputs }> sums;
#pragma GCC unroll 16
    for (int n = 0; n < 2 * Outputs; ++n)
        sums[n] = hn::LoadU(tag, output + n / 2 * stride + n % 2 * lanes);
    for (int row = 0; row < rows; ++row) {
        const float* weights = shares[row] + first_output;
        const auto left = hn::Load(tag, &moved[row][column]);
        const auto right = hn::Load(tag, &moved[row][column + lanes]);
        SAR_UNROLL
        for (int n = 0; n < Outputs; ++n) {
            const auto weight = hn::Set(tag, weights[n]);
            sums[2 * n] = hn::MulAdd(weight, left, sums[2 * n]);
            sums[2 * n + 1] = hn::MulAdd(weight, right, sums[2 * n + 1]);
        }
    }
#pragma GCC unroll 16
    for (int n = 0; n < 2 * Outputs; ++n)
        hn::StoreU(sums[n], tag, output + n / 2 * stride + n % 2 * lanes);
}

template <int Outputs = outputs_at_once, class... Arguments>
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
            const shifter& filter,
            const staged_pulse* pulses,
            const int* row_pulses,
            const float* weights,
            const parts<float>* input,
            parts<float>* output)
{
    const size_t stride = 2 * static_cast<size_t>(shape.output_bins);
    const int* const members = row_pulses + job.pulses;
    const int* const kept = row_pulses + job.kept;
    std::array<int, piece_rows> chosen{};
    const auto shifts_of = [&](int rows) {
        return piece_shifts(job, shape, filter, pulses, members, chosen.data(), rows);
    };
    const auto move = [&](const piece_shifts& shifts,
                          int row,
                          int bin,
                          int count,
                          float* to) {
        const auto source = [&](int which) {
            return &input[chosen[which] * shape.input_bins + shifts.start[which] + bin].x;
        };
        move_row(shifts,
                 row,
                 source(row),
                 source(std::min(row + 2, shifts.rows - 1)),
                 count,
                 to);
    };

    // A row that is kept adds to no other, so it starts its own output.
    static_assert(max_kept_rows <= piece_rows);
    for (int n = 0, out = 0; out < job.outputs; ++n)
        if (members[n] == kept[out])
            chosen[out++] = n;
    const piece_shifts of_kept = shifts_of(job.outputs);
    for (int out = 0; out < job.outputs; ++out)
        move(of_kept, out, 0, static_cast<int>(stride), &output->x + out * stride);

    alignas(64) piece moved;
    std::array<const float*, piece_rows> shares{};
    int next = 0;
    int next_kept = 0;
    for (int left = job.inputs - job.outputs; left > 0;) {
        const int rows = divide_up(left, divide_up(left, piece_rows));
        left -= rows;
        for (int row = 0; row < rows; ++next) {
            if (next_kept < job.outputs && members[next] == kept[next_kept]) {
                ++next_kept;
            } else {
                shares[row] = weights + next * max_kept_rows;
                chosen[row++] = next;
            }
        }
        const piece_shifts shifts = shifts_of(rows);
        for (int bin = 0; bin < shape.output_bins; bin += piece_bins) {
            const int count = 2 * std::min(piece_bins, shape.output_bins - bin);
            for (int row = 0; row < rows; ++row)
                move(shifts, row, bin, count, moved[row].data());
            for (int out = 0; out < job.outputs; out += outputs_at_once)
                for (int column = 0; column < count; column += 2 * lanes)
                    blend_up_to(job.outputs - out,
                                moved,
                                rows,
                                column,
                                shares.data(),
                                out,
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
    alignas(64) float terms[2 * shifter::max_taps / width][shifter::terms][width];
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
                 const shifter& filter,
                 const staged_pulse* pulses,
                 const int* row_pulses,
                 const float* weights,
                 const parts<float>* input,
                 parts<float>* output)
{
    HWY_DYNAMIC_DISPATCH(reduce)
    (job, shape, filter, pulses, row_pulses, weights, input, output);
}

} // namespace gr::sar::bp::factorized
#endif

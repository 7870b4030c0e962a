// SPDX-License-Identifier: GPL-3.0-or-later

// The oversampler on the CPU. Highway compiles this file once for each instruction set.

#include "core/backprojection/cpu_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backprojection/cpu_oversample_simd.cc"
#include <hwy/foreach_target.h>
// This order matters: foreach_target.h includes the rest of this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::sar::bp::HWY_NAMESPACE {

// For one phase, neighbouring outputs read neighbouring samples with the same weights.
void oversample(const oversampler& filter,
                const parts<float>* coarse,
                int bins,
                parts<float>* fine)
{
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<float, 16> tag;
    constexpr size_t lanes = hn::MaxLanes(decltype(tag)());
    constexpr size_t vectors = 8; // Independent sums, to keep the multipliers busy
    constexpr int group = vectors * lanes / 2;

    for (int phase = 0; phase < filter.factor; ++phase) {
        const float* weights = &filter.weights[static_cast<size_t>(phase) * filter.taps];
        const int count = divide_up(bins - phase, filter.factor);
        int k = 0;
        for (; k + group <= count; k += group) {
            std::array<hn::Vec<decltype(tag)>, vectors> sums;
            sums.fill(hn::Zero(tag));
            for (int i = 0; i < filter.taps; ++i) {
                const float* in = &coarse[k + i].x;
                for (size_t v = 0; v < vectors; ++v)
                    sums[v] = hn::MulAdd(hn::Set(tag, weights[i]),
                                         hn::LoadU(tag, in + v * lanes),
                                         sums[v]);
            }
            std::array<float, vectors * lanes> out;
            for (size_t v = 0; v < vectors; ++v)
                hn::StoreU(sums[v], tag, &out[v * lanes]);
            for (size_t n = 0; n < group; ++n)
                fine[(k + n) * filter.factor + phase] = { out[2 * n], out[2 * n + 1] };
        }
        for (; k < count; ++k)
            fine[k * filter.factor + phase] = filtered(coarse + k, weights, filter.taps);
    }
}

} // namespace gr::sar::bp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::sar::bp {

HWY_EXPORT(oversample);

void oversample_simd(const oversampler& filter,
                     const parts<float>* coarse,
                     int bins,
                     parts<float>* fine)
{
    HWY_DYNAMIC_DISPATCH(oversample)(filter, coarse, bins, fine);
}

} // namespace gr::sar::bp
#endif

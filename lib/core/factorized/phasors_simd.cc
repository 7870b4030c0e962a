// SPDX-License-Identifier: GPL-3.0-or-later

// Highway compiles this file once for each instruction set.

#include "core/factorized/phasors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/factorized/phasors_simd.cc"
#include <hwy/foreach_target.h>
// This order matters: foreach_target.h includes the rest of this file again.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::sar::bp::factorized::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using floats = hn::CappedTag<float, 16>;
constexpr int lanes = hn::MaxLanes(floats());

using at_probes = std::array<double, probes>;

// One point of each probe, laid out so that loops over them vectorise.
struct points {
    at_probes x;
    at_probes y;
    at_probes z;

    points(const probe_set& placed, vec3 probe::*which) : x(), y(), z()
    {
        for (int n = 0; n < probes; ++n) {
            x[n] = (placed[n].*which).x;
            y[n] = (placed[n].*which).y;
            z[n] = (placed[n].*which).z;
        }
    }

    void add_ranges(vec3 antenna, double share, at_probes& sums) const
    {
#pragma omp simd
        for (int n = 0; n < probes; ++n) {
            const double east = x[n] - antenna.x;
            const double north = y[n] - antenna.y;
            const double up = z[n] - antenna.z;
            sums[n] += share * std::sqrt(east * east + north * north + up * up);
        }
    }
};

HWY_INLINE float overlap(const phasors& a, const phasors& b)
{
    const floats tag;
    auto re = hn::Zero(tag);
    auto im = hn::Zero(tag);
    for (int n = 0; n < phasors::fitted; n += lanes) {
        re = hn::MulAdd(hn::Load(tag, a.re + n), hn::Load(tag, b.re + n), re);
        im = hn::MulAdd(hn::Load(tag, a.im + n), hn::Load(tag, b.im + n), im);
    }
    return hn::GetLane(hn::SumOfLanes(tag, hn::Add(re, im)));
}

} // namespace

std::vector<phasors>
fill(const probe_set& placed, const pulse_block& block, const std::vector<int>& members)
{
    const floats tag;
    const points centres(placed, &probe::centre);
    const points pixels(placed, &probe::pixel);
    std::vector<phasors> rows(members.size());
    for (size_t row = 0; row < rows.size(); ++row) {
        const staged_pulse& pulse = block.pulses[members[row]];
        const double share = pulse.rx == pulse.tx ? 1 : 0.5;
        at_probes farther{};
        pixels.add_ranges(pulse.tx, share, farther);
        centres.add_ranges(pulse.tx, -share, farther);
        if (share < 1) {
            pixels.add_ranges(pulse.rx, share, farther);
            centres.add_ranges(pulse.rx, -share, farther);
        }
        phasors& found = rows[row];
        for (int n = 0; n < probes; ++n)
            found.re[n] =
                static_cast<float>(2 * pi * wrap(farther[n] * placed[n].turns_per_metre));
        for (int n = 0; n < probes; n += lanes) {
            const auto angle = hn::Load(tag, found.re + n);
            hn::Store(hn::Cos(tag, angle), tag, found.re + n);
            hn::Store(hn::Sin(tag, angle), tag, found.im + n);
        }
    }
    return rows;
}

void subtract(const phasors& unit, std::vector<phasors>& rows, remainder* left)
{
    for (phasors& row : rows) {
        const float share = overlap(row, unit);
#pragma omp simd
        for (int n = 0; n < probes; ++n) {
            row.re[n] -= share * unit.re[n];
            row.im[n] -= share * unit.im[n];
        }
        *left++ = { share, overlap(row, row) };
    }
}

} // namespace gr::sar::bp::factorized::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::sar::bp::factorized {

HWY_EXPORT(fill);
HWY_EXPORT(subtract);

std::vector<phasors> find_phasors(const probe_set& placed,
                                  const pulse_block& block,
                                  const std::vector<int>& members)
{
    return HWY_DYNAMIC_DISPATCH(fill)(placed, block, members);
}

void take_out(const phasors& unit, std::vector<phasors>& rows, remainder* left)
{
    HWY_DYNAMIC_DISPATCH(subtract)(unit, rows, left);
}

} // namespace gr::sar::bp::factorized
#endif

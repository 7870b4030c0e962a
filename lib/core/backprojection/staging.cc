// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/staging.h"

#include "core/backprojection/long_copy.h"
#include "core/require.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace gr::sar::bp {
namespace {

// Copies bins [first, first + count) of a weighted profile that is zero beyond its ends.
void copy_padded(const complex* profile,
                 int bins,
                 double weight,
                 int first,
                 int count,
                 bool is_long,
                 complex* out)
{
    const int begin = std::max(first, 0);
    const int end = std::min(first + count, bins);
    const auto scale = static_cast<float>(weight);
    complex* next = std::fill_n(out, begin - first, complex());
    if (is_long)
        next = long_copy(profile + begin, end - begin, scale, bins, next);
    else if (scale == 1)
        next = std::copy(profile + begin, profile + end, next);
    else
        next = std::transform(
            profile + begin, profile + end, next, [=](complex s) { return scale * s; });
    std::fill(next, out + count, complex());
}

} // namespace

staging_engine::staging_engine(const grid& pixels,
                               const backprojection_options& options,
                               int default_block_pulses,
                               warning_handler warn)
    : d_scene(pixels),
      d_options(options),
      d_oversamplers(options),
      d_warn(std::move(warn))
{
    if (d_options.block_pulses == 0)
        d_options.block_pulses = default_block_pulses;
    allow_pulses_of(16384);
}

void staging_engine::move_to(const grid& pixels)
{
    flush();
    d_scene = bp::scene(pixels);
}

void staging_engine::allow_pulses_of(int bins)
{
    constexpr int most_padding = 256;
    d_pulse_allowance = bins + most_padding;
}

void staging_engine::flush()
{
    if (!d_block.pulses.empty())
        process(std::exchange(d_block, {}));
}

void staging_engine::accumulate(const pulse& described, const complex* profile, int bins)
{
    staged_pulse staged{};
    staged.tx = described.tx - d_scene.view().centre;
    staged.rx = described.rx - d_scene.view().centre;
    staged.cone = beam(described, d_options.beamwidth);

    // Only the bins that the scene can reach are copied and oversampled.
    const interval out = d_scene.distances_from(staged.tx);
    const interval back = d_scene.distances_from(staged.rx);
    const auto bin_at = [&](double round_trip) {
        return (round_trip / 2 - described.ref_range - described.first) / described.step;
    };
    const double spare_bins = spare_bins_for(described);
    const double low = std::max(bin_at(out.low + back.low) - spare_bins, 0.0);
    const double high = std::min(bin_at(out.high + back.high) + spare_bins, bins - 1.0);
    if (!(high - low >= 1))
        return;
    const int first = static_cast<int>(low);
    const int intervals = static_cast<int>(high) - first;

    const auto& filter = d_oversamplers.for_pulse(described);
    const double first_range = described.first + first * described.step;
    staged.near_range = described.ref_range + first_range;
    staged.bins_per_metre = filter->factor / described.step;
    staged.turns_per_metre = 2 * described.carrier / speed_of_light;
    staged.near_turns = wrap(staged.turns_per_metre * first_range);
    staged.bins = intervals * filter->factor + 1;
    require(
        staged.bins <= collection::max_samples, // so that a float holds a bin's number
        "pulse {}: the image spans {} oversampled bins, and the limit is {}; use less "
        "oversampling or a smaller image",
        described.index,
        staged.bins,
        collection::max_samples);
    warn_if_float_fails(staged, out.high);

    const int halo = filter->factor == 1 ? profile_padding : filter->taps / 2;
    const int coarse = intervals + 1 + 2 * halo;
    const int fine = staged.bins + 2 * profile_padding;
    constexpr int64_t usual_factor = 8;
    if (filter != d_block.filter || d_block.coarse_samples + coarse > block_capacity() ||
        int64_t{ d_block.fine_samples } + fine > usual_factor * block_capacity())
        flush();
    if (d_block.pulses.empty()) {
        d_samples = open_block(std::max(coarse, block_capacity()));
        d_block.filter = filter;
    }

    // A filter needs the true neighbours. Without one the halo is the padding, and zero.
    complex* place = d_samples + d_block.coarse_samples;
    constexpr int64_t cached_samples = 1 << 23;
    const bool is_long = d_options.method == method::factorized &&
                         int64_t{ coarse } * d_options.block_pulses > cached_samples;
    if (filter->factor > 1)
        copy_padded(
            profile, bins, described.weight, first - halo, coarse, is_long, place);
    else
        copy_padded(profile + first,
                    intervals + 1,
                    described.weight,
                    -halo,
                    coarse,
                    is_long,
                    place);
    staged.coarse_offset = d_block.coarse_samples + halo - filter->lead();
    staged.offset = d_block.fine_samples + profile_padding;
    d_block.pulses.push_back(staged);
    d_block.coarse_samples += coarse;
    d_block.fine_samples += fine;
    d_block.bistatic |= staged.tx != staged.rx;
    d_block.gated |= staged.cone.gates();
    if (static_cast<int>(d_block.pulses.size()) == d_options.block_pulses)
        flush();
}

double staging_engine::spare_bins_for(const pulse& described)
{
    if (d_options.method == method::direct || !described.has_band())
        return 6;
    // Factorizing filters reach farther: the first by bins, the rest by cells.
    return 40 + 16 / d_oversamplers.for_pulse(described)->occupancy;
}

void staging_engine::warn_if_float_fails(const staged_pulse& staged, double farthest)
{
    if (d_options.precision != precision::float32 || !d_warn)
        return;
    constexpr double tolerable = 0.02; // radians: about 40 dB
    const double error =
        pi * staged.turns_per_metre * farthest * std::numeric_limits<float>::epsilon();
    if (error > tolerable)
        std::exchange(d_warn, {})(fmt::format(
            "precision 'float' gives phase errors of about {:.2g} rad at a range "
            "of {:.0f} m; use 'auto'",
            error,
            farthest));
}

} // namespace gr::sar::bp

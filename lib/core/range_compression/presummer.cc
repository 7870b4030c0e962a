// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/range_compression/presummer.h"
#include "core/require.h"
#include "core/rows.h"

namespace gr::sar {

presummer::presummer(int64_t size) : d_size(size)
{
    require(size >= 1, "presum must be at least 1, not {}", size);
}

std::optional<int64_t> presummer::groups_in(std::optional<int64_t> pulses) const
{
    if (!pulses)
        return {};
    return *pulses / d_size + (*pulses % d_size > 0 ? 1 : 0);
}

void presummer::begin(std::optional<int64_t> expected_pulses)
{
    d_expected = expected_pulses;
    d_order = {};
    d_members = 0;
}

void presummer::add(const pulse& profile,
                    const std::vector<complex>& bins,
                    const destination& place_for)
{
    d_order.take(profile.index);
    if (d_members == 0 || d_mean.index != profile.index / d_size) {
        d_members = 0;
        d_mean = profile;
        d_mean.index /= d_size;
        d_mean.weight = 0;
        d_sum.assign(bins.size(), complex());
    }
    accumulate(profile, bins);
    if (d_members == d_size)
        give(place_for);
}

void presummer::accumulate(pulse profile, const std::vector<complex>& bins)
{
    const auto count = static_cast<double>(bins.size());
    require(std::abs(profile.step - d_mean.step) * count < d_mean.step,
            "pulse {} has another bin spacing than the one before, "
            "so the two cannot be presummed",
            profile.index);
    // Profiles that start at different ranges are lined up to the nearest bin.
    const double shift = std::clamp(
        std::round((profile.first - d_mean.first) / d_mean.step), -count, count);
    profile.first -= shift * profile.step;
    const complex* from = bins.data() + static_cast<size_t>(std::max(-shift, 0.0));
    complex* to = d_sum.data() + static_cast<size_t>(std::max(shift, 0.0));
    const auto overlap = static_cast<size_t>(count - std::abs(shift));
    const auto weight = static_cast<float>(profile.weight);
    for (size_t k = 0; k < overlap; ++k)
        to[k] += weight * from[k];

    const double share = 1 / static_cast<double>(++d_members);
    const auto blend = [&](auto... fields) {
        ((d_mean.*fields = d_mean.*fields + share * (profile.*fields - d_mean.*fields)),
         ...);
    };
    blend(&pulse::time, &pulse::tx, &pulse::rx, &pulse::boresight, &pulse::ref_range);
    blend(&pulse::first,
          &pulse::step,
          &pulse::carrier,
          &pulse::band_low,
          &pulse::band_high);
    d_mean.weight += profile.weight;
}

// The weights carry over, so a short group counts in the image for no more than it holds.
void presummer::give(const destination& place_for)
{
    const auto scale = static_cast<float>(d_mean.weight != 0 ? 1 / d_mean.weight : 0);
    d_mean.weight /= static_cast<double>(d_size);
    rows::scale(d_sum.data(), scale, d_sum.size(), place_for(d_mean));
    d_members = 0;
}

std::optional<int64_t> presummer::end(std::optional<int64_t> pulse_count,
                                      const destination& place_for)
{
    const std::optional<int64_t> groups = groups_in(pulse_count);
    if (d_members == 0)
        return groups;
    const int64_t pulses =
        std::max({ pulse_count.value_or(0), d_expected.value_or(0), d_order.next() });
    const bool whole = d_members == pulses - d_mean.index * d_size;
    give(place_for);
    // Dropping this group would leave nothing to end the aperture on.
    return whole ? groups : std::max(groups.value_or(0), d_mean.index + 2);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/range_compression/background.h"
#include "core/range_compression/steps.h"
#include "core/require.h"

#include <algorithm>

namespace gr::sar {

background::background(const range_options& options, work_queue& queue)
    : d_queue(queue),
      d_estimate(options.background_estimate),
      d_span(options.background_pulses),
      d_subtracts(d_estimate != background_estimate::none || !options.background.empty()),
      d_pairs(options.antenna_pairs)
{
    require(d_pairs >= 1 && d_pairs <= 4096,
            "antenna_pairs must be from 1 to 4096, not {}",
            d_pairs);
    require(d_span >= 1, "background_pulses must be at least 1, not {}", d_span);
    require(options.background.empty() || d_estimate == background_estimate::none,
            "give a background or have it estimated, but not both");
    for (const complex value : options.background)
        require(std::isfinite(std::abs(value)), "the background has a NaN or infinity");
}

void background::begin(int bins)
{
    d_bins = bins;
    d_seen.assign(d_pairs, 0);
    if (d_subtracts)
        d_means.reserve(d_queue, d_pairs * bins);
}

void background::assign(int64_t pair, const sample* empty_scene)
{
    d_queue.copy(d_means.data() + pair * d_bins, empty_scene, d_bins);
}

void background::subtract(sample_rows profiles, const std::vector<pulse>& inputs)
{
    if (!d_subtracts)
        return;
    const auto count = static_cast<int>(inputs.size());
    if (d_pairs == 1)
        return subtract(profiles, count, 0);
    for (int n = 0; n < count; ++n)
        subtract({ profiles[n], profiles.pitch }, 1, inputs[n].index % d_pairs);
}

void background::subtract(sample_rows profiles, int count, int64_t pair)
{
    int64_t& seen = d_seen[pair];
    int learning = d_estimate == background_estimate::running ? count : 0;
    if (d_estimate == background_estimate::initial)
        learning = static_cast<int>(std::clamp<int64_t>(d_span - seen, 0, count));
    sample* const mean = d_means.data() + pair * d_bins;
    d_queue.run(divide_up(d_bins, background_step::strip),
                background_step{ profiles, count, d_bins, mean, seen, d_span, learning });
    seen += count;
}

} // namespace gr::sar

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
      d_subtracts(d_estimate != background_estimate::none || !options.background.empty())
{
    require(d_span >= 1, "background_pulses must be at least 1, not {}", d_span);
    require(options.background.empty() || d_estimate == background_estimate::none,
            "give a background or have it estimated, but not both");
    for (const complex value : options.background)
        require(std::isfinite(std::abs(value)), "the background has a NaN or infinity");
}

void background::begin(const sample* empty_scene, int bins)
{
    d_bins = bins;
    d_seen = 0;
    if (d_subtracts)
        d_mean.reserve(d_queue, bins);
    if (empty_scene)
        d_queue.copy(d_mean.data(), empty_scene, bins);
}

void background::subtract(sample_rows profiles, int count)
{
    if (!d_subtracts)
        return;
    int learning = d_estimate == background_estimate::running ? count : 0;
    if (d_estimate == background_estimate::initial)
        learning = static_cast<int>(std::clamp<int64_t>(d_span - d_seen, 0, count));
    d_queue.run(divide_up(d_bins, background_step::strip),
                background_step{
                    profiles, count, d_bins, d_mean.data(), d_seen, d_span, learning });
    d_seen += count;
}

} // namespace gr::sar

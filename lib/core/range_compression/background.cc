// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/range_compression/background.h"
#include "core/require.h"

#include <algorithm>

namespace gr::sar {

background::background(const range_options& options)
    : d_estimate(options.background_estimate), d_span(options.background_pulses)
{
    require(d_span >= 1, "background_pulses must be at least 1, not {}", d_span);
    require(options.background.empty() || d_estimate == background_estimate::none,
            "give a background or have it estimated, but not both");
    for (const complex sample : options.background)
        require(std::isfinite(std::abs(sample)), "the background has a NaN or infinity");
}

void background::begin(std::vector<complex> empty_scene)
{
    d_mean = std::move(empty_scene);
    d_seen = 0;
}

void background::subtract(complex* profile, size_t bins)
{
    const bool learning = d_estimate == background_estimate::running ||
                          (d_estimate == background_estimate::initial && d_seen < d_span);
    // The first pulse is all that is known of the background, and so comes out as zeros.
    if (learning && d_seen == 0)
        d_mean.assign(profile, profile + bins);
    for (size_t k = 0; k < d_mean.size(); ++k)
        profile[k] -= d_mean[k];
    if (!learning)
        return;
    const float share = 1 / static_cast<float>(std::min(++d_seen, d_span));
    for (size_t k = 0; k < bins; ++k)
        d_mean[k] += share * profile[k];
}

} // namespace gr::sar

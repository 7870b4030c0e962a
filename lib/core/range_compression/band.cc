// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/range_compression/band.h"
#include "core/require.h"

#include <algorithm>
#include <numeric>

namespace gr::sar {

band::band(const pulse& described, double first_frequency, double step, int samples)
    : count(samples)
{
    if (!described.has_band())
        return;
    constexpr double slack = 1e-3; // keeps a sample that is on the edge
    const double low =
        std::max(std::ceil((described.band_low - first_frequency) / step - slack), 0.0);
    const double high =
        std::min(std::floor((described.band_high - first_frequency) / step + slack),
                 samples - 1.0);
    require(low <= high,
            "pulse {}: none of its samples is in its band, {:g} to {:g} Hz",
            described.index,
            described.band_low,
            described.band_high);
    first = static_cast<int>(low);
    count = static_cast<int>(high - low) + 1;
}

const std::vector<float>& band_window::weights(int count)
{
    if (const auto known = d_weights.find(count); known != d_weights.end())
        return known->second;
    constexpr size_t most_kept = 16;
    if (d_weights.size() == most_kept)
        d_weights.clear();
    std::vector<float>& made = d_weights[count];
    made.resize(count);
    for (int n = 0; n < count; ++n)
        made[n] = static_cast<float>(d_taper(n, count));
    const double sum = std::accumulate(made.begin(), made.end(), 0.0);
    for (float& weight : made)
        weight = static_cast<float>(weight / sum);
    return made;
}

const std::vector<float>&
band_window::response(const pulse& profile, int length, float gain)
{
    const int half = length / 2;
    const double step = speed_of_light / (2 * profile.step * length);
    const band used(profile, profile.carrier - half * step, step, length);
    const std::vector<float>& weight = weights(used.count);
    const float scale = gain * static_cast<float>(used.count);
    d_response.assign(length, 0);
    for (int n = 0; n < used.count; ++n) {
        const int k = used.first + n;
        d_response[k < half ? k + half : k - half] = scale * weight[n];
    }
    return d_response;
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include <gnuradio/sar/pulse.h>

#include <algorithm>
#include <limits>

namespace gr::sar {

void validate(const collection& described)
{
    require(described.samples >= 2 && described.samples <= collection::max_samples,
            "a pulse needs 2 to {} samples, not {}",
            collection::max_samples,
            described.samples);
    require(described.channels == 1 ||
                (described.channels == 2 && described.domain == domain::raw &&
                 described.samples % 2 == 0),
            "a pulse has one channel, or two of equal length if it is raw");
    require(described.expected_pulses.value_or(0) >= 0,
            "the expected pulse count is negative");
}

void validate(const pulse& described)
{
    const auto check = [&](bool condition, const char* fault) {
        require(condition, "pulse {}: {}", described.index, fault);
    };
    check(described.index >= 0, "its index is negative");
    check(is_finite(described.tx), "its position is NaN or infinite");
    check(is_finite(described.rx), "its receiver's position is NaN or infinite");
    check(is_finite(described.boresight), "its boresight is NaN or infinite");
    check(std::isfinite(described.time), "its time is NaN or infinite");
    check(std::isfinite(described.ref_range), "its reference range is NaN or infinite");
    check(std::isfinite(described.first), "its first sample's place is NaN or infinite");
    check(std::isnormal(described.step) && described.step > 0,
          "its sample spacing must be positive and finite");
    check(std::isfinite(described.carrier) && described.carrier >= 0,
          "its carrier must be finite and not negative");
    check(std::isfinite(described.band_low) && std::isfinite(described.band_high) &&
              described.band_low <= described.band_high,
          "its band edges must be finite, the lower first");
    check(std::isfinite(described.weight), "its weight is NaN or infinite");
}

void validate(const pulse& described, const complex* samples, size_t count)
{
    validate(described);
    // Every sample passes through here, so the loop has no branch and vectorises.
    const auto* parts = reinterpret_cast<const float*>(samples);
    int bad = 0;
    for (size_t i = 0; i < 2 * count; ++i)
        bad |=
            static_cast<int>(!(std::abs(parts[i]) <= std::numeric_limits<float>::max()));
    if (bad == 0)
        return;
    const float* found = std::find_if_not(
        parts, parts + 2 * count, [](float part) { return std::isfinite(part); });
    refuse(
        "pulse {}: sample {} is NaN or infinite", described.index, (found - parts) / 2);
}

void validate(const geometry& described)
{
    validate(described.collection);
    for (const pulse& each : described.pulses)
        validate(each);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include <gnuradio/sar/pulse.h>

#include <algorithm>
#include <array>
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
    check(described.carrier <= 1e18, "its carrier is over the limit of 1e18 Hz");
    check(std::isfinite(described.band_low) && std::isfinite(described.band_high) &&
              described.band_low <= described.band_high,
          "its band edges must be finite, the lower first");
    check(std::isfinite(described.weight), "its weight is NaN or infinite");
    check(std::abs(described.weight) <= 1e30, "its weight is over the limit of 1e30");
}

namespace {

// Every sample passes through here, so the loops have no branch and vectorise. The
// samples are usually in another core's cache, and asking for them early hides the wait.
bool all_finite(const float* parts, size_t count)
{
    constexpr size_t line = 16;
    constexpr size_t ahead = 64 * line;
    const auto is_bad = [](float part) {
        return -static_cast<int>(!(std::abs(part) <= std::numeric_limits<float>::max()));
    };
    const auto fetch = [=](size_t n) {
        __builtin_prefetch(parts + std::min(n, count), 0, 2);
    };
    for (size_t n = 0; n < std::min(ahead, count); n += line)
        fetch(n);
    std::array<int, line> bad{};
    size_t first = 0;
    for (; first + line <= count; first += line) {
        fetch(first + ahead);
#pragma omp simd
        for (size_t i = 0; i < line; ++i)
            bad[i] |= is_bad(parts[first + i]);
    }
    for (size_t i = 0; first + i < count; ++i)
        bad[i] |= is_bad(parts[first + i]);
    return bad == std::array<int, line>{};
}

} // namespace

void validate(const pulse& described, const complex* samples, size_t count)
{
    validate(described);
    const auto* parts = reinterpret_cast<const float*>(samples);
    if (all_finite(parts, 2 * count))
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

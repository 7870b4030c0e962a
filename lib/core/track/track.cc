// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/local_frame.h"
#include "core/require.h"
#include "core/track/attitude_curve.h"
#include <gnuradio/sar/track.h>

namespace gr::sar {
namespace {

bool is_amount(double value) { return std::isfinite(value) && value >= 0; }

} // namespace

void validate(const fix& described)
{
    require(std::isfinite(described.time), "a fix's time is NaN or infinite");
    require(is_finite(described.position) && is_finite(described.boresight),
            "the fix at {} has a NaN or infinite position or boresight",
            described.time);
}

void validate(const timed_attitude& described)
{
    const auto [roll, pitch, yaw] = described.attitude;
    require(std::isfinite(described.time), "an attitude's time is NaN or infinite");
    require(std::isfinite(roll + pitch + yaw),
            "the attitude at {} has a NaN or infinite angle",
            described.time);
}

void validate(const track& described)
{
    require(described.fixes.size() >= 2,
            "a track needs at least 2 positions, not {}",
            described.fixes.size());
    require(is_amount(described.uncertainty),
            "a track's uncertainty must be finite and not negative");
    require(described.wavelength.value_or(1) > 0, "the wavelength must be positive");
    if (described.geodetic_origin)
        require_on_earth(*described.geodetic_origin);
    for (size_t i = 0; i < described.fixes.size(); ++i) {
        validate(described.fixes[i]);
        if (i > 0)
            require_order(described.fixes[i - 1], described.fixes[i]);
    }
    const auto& attitudes = described.attitudes;
    require(attitudes.size() != 1, "a track needs at least 2 attitudes, or none");
    for (size_t i = 0; i < attitudes.size(); ++i) {
        validate(attitudes[i]);
        if (i > 0)
            require_order({ attitudes[i - 1].time, {}, {} },
                          { attitudes[i].time, {}, {} });
    }
}

void validate(const track_options& options)
{
    require(std::isfinite(options.clock_offset), "clock_offset is NaN or infinite");
    require(options.max_gap.value_or(1) > 0, "max_gap must be positive");
    require(is_finite(options.lever_arm) &&
                is_finite(options.rx_lever_arm.value_or(vec3{})),
            "a lever arm is NaN or infinite");
    for (const auto& [tx, rx] : options.antenna_pairs)
        require(is_finite(tx) && is_finite(rx), "an antenna's offset is NaN or infinite");
    require(std::abs(options.depression) <= 90, "depression must be -90 to 90 degrees");
    require(options.depression == 0 || options.look != look::none,
            "a depression needs a side; set look to left or right");
    require(is_finite(options.boresight), "boresight is NaN or infinite");
    require(options.look == look::none || options.boresight == vec3{},
            "give look or boresight, not both");
    require(is_amount(options.min_speed), "min_speed must be finite and not negative");
    require(is_amount(options.motion_window) && options.motion_window > 0,
            "motion_window must be positive and finite");
    require(is_amount(options.max_wait), "max_wait must be finite and not negative");
    if (options.geodetic_origin)
        require_on_earth(*options.geodetic_origin);
}

std::vector<std::optional<vec3>> positions_at(const track& path,
                                              const std::vector<double>& times,
                                              std::optional<double> max_gap)
{
    const trajectory curve(path, max_gap);
    std::vector<std::optional<vec3>> positions(times.size());
    for (size_t i = 0; i < times.size(); ++i)
        if (curve.covers(times[i]))
            positions[i] = curve.at(times[i]).position;
    return positions;
}

std::vector<std::optional<attitude>> attitudes_at(const track& path,
                                                  const std::vector<double>& times,
                                                  std::optional<double> max_gap)
{
    validate(path);
    const attitude_curve curve(path, max_gap);
    std::vector<std::optional<attitude>> attitudes(times.size());
    for (size_t i = 0; i < times.size(); ++i)
        if (const auto body = curve.at(times[i]))
            attitudes[i] = body->angles();
    return attitudes;
}

} // namespace gr::sar

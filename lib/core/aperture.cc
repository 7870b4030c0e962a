// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/aperture.h"
#include "core/local_frame.h"
#include "core/require.h"
#include "core/vectors.h"

#include <charconv>

namespace gr::sar {

std::vector<double> to_numbers(const aperture_info& aperture)
{
    std::vector<double> numbers{
        aperture.times[0], aperture.times[1], aperture.band[0], aperture.band[1]
    };
    for (const vec3& term : aperture.track)
        numbers.insert(numbers.end(), { term.x, term.y, term.z });
    return numbers;
}

aperture_info aperture_of(const std::vector<double>& numbers,
                          std::optional<int64_t> epoch)
{
    const auto is_moderate = [](double value) { return std::abs(value) < 1e30; };
    require(numbers.size() >= 10 && numbers.size() <= 100 && numbers.size() % 3 == 1 &&
                std::all_of(numbers.begin(), numbers.end(), is_moderate) &&
                numbers[0] < numbers[1] && numbers[2] < numbers[3],
            "'aperture' must be two rising times, a band, and 2 to 32 coefficients");
    aperture_info aperture{
        epoch, { numbers[0], numbers[1] }, { numbers[2], numbers[3] }, {}
    };
    for (size_t n = 4; n < numbers.size(); n += 3)
        aperture.track.push_back({ numbers[n], numbers[n + 1], numbers[n + 2] });
    return aperture;
}

vec3 track_at(const aperture_info& aperture, double part, int derivative)
{
    const double per_second = 2 / (aperture.times[1] - aperture.times[0]);
    vec3 sum;
    for (auto power = static_cast<int>(aperture.track.size()); power-- > derivative;) {
        double factor = 1;
        for (int n = 0; n < derivative; ++n)
            factor *= (power - n) * per_second;
        sum = part * sum + factor * aperture.track[power];
    }
    return sum;
}

double cell_widening(const image_info& info)
{
    return 1 + 1 / std::max(static_cast<double>(info.pulses) - 1, 1.0);
}

namespace {

//! Of the image's spectrum in the slant plane, in square cycles per square metre.
double spectrum_area(const image_info& info, vec3 point)
{
    const aperture_info& aperture = info.aperture.value();
    constexpr int steps = 32;
    const auto look = [&](int step) {
        return unit(point - track_at(aperture, 2.0 * step / steps - 1));
    };
    double angle = 0;
    for (int step = 0; step < steps; ++step)
        angle += length(look(step + 1) - look(step));
    const auto [low, high] = aperture.band;
    return 2 * (high - low) * (low + high) / (speed_of_light * speed_of_light) * angle *
           cell_widening(info);
}

} // namespace

// A point of 1 square metre has the reference power, and ground has that of all the
// points in one resolution cell, as the windows widen it.
std::optional<backscatter_factors> calibration_of(const image_info& info)
{
    const double reference = attribute(info.attributes, "reference_power", 0.0);
    if (reference <= 0 || !info.aperture || !info.geodetic_origin)
        return {};
    const local_frame frame(*info.geodetic_origin);
    const vec3 origin = frame.to_earth_centred({});
    const vec3 up = frame.turned_out({ 0, 0, 1 });
    const vec3 look = unit(track_at(*info.aperture, 0) - origin);
    const double cos_slope =
        std::abs(dot(up, unit(cross(look, track_at(*info.aperture, 0, 1)))));
    const double beta = spectrum_area(info, origin) /
                        (reference * attribute(info.attributes, "noise_bandwidth", 1.0));
    const double gamma = beta * cos_slope / dot(up, look);
    if (!(gamma > 0 && std::isfinite(gamma)))
        return {};
    return backscatter_factors{ beta, beta * cos_slope, gamma };
}

std::string
attribute(const attributes& all, const std::string& key, const std::string& otherwise)
{
    const auto found = all.find(key);
    return found == all.end() || found->second.empty() ? otherwise : found->second;
}

double attribute(const attributes& all, const std::string& key, double otherwise)
{
    const std::string text = attribute(all, key);
    double value = otherwise;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return std::isfinite(value) ? value : otherwise;
}

} // namespace gr::sar

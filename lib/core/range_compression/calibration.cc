// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/range_compression/calibration.h"
#include "core/require.h"
#include "core/rows.h"
#include "core/waveform.h"

namespace gr::sar {
namespace {

double correction_for(const pulse& p, const std::vector<double>& values, const char* kind)
{
    if (values.empty())
        return 0;
    require(static_cast<size_t>(p.index) < values.size(),
            "pulse {} is past the {} {} corrections; give one for every pulse",
            p.index,
            values.size(),
            kind);
    return values[p.index];
}

} // namespace

calibration::calibration(const range_options& options) : d_options(options)
{
    const auto finite = [](const char* name, const std::vector<double>& values) {
        for (const double value : values)
            require(std::isfinite(value), "{} must be finite, not {}", name, value);
    };
    finite("range_bias", { options.range_bias });
    finite("loopback_delay", { options.loopback_delay });
    finite("range_corrections", options.range_corrections);
    finite("phase_corrections", options.phase_corrections);
    finite("min_range", { options.min_range.value_or(0) });
    finite("max_range", { options.max_range.value_or(0) });
    require(options.min_range.value_or(-HUGE_VAL) < options.max_range.value_or(HUGE_VAL),
            "min_range must be less than max_range");
    require(options.range_gain >= 0 && options.range_gain <= 4,
            "range_gain is a power of range from 0 to 4, not {}",
            options.range_gain);
}

int calibration::begin(const pulse& first_profile, int bins)
{
    d_bins = d_kept = bins;
    d_gain.clear();
    if (!gates())
        return bins;
    pulse p = first_profile;
    correct(p);
    const double last = p.first + (bins - 1) * p.step;
    const double near = std::max(d_options.min_range.value_or(p.first), p.first);
    const double far = std::min(d_options.max_range.value_or(last), last);
    require(near < far,
            "the range gate misses the profiles, which span {:g} to {:g} m past the "
            "reference range; check min_range and max_range",
            p.first,
            last);
    // Enough to reach both ends, wherever between two bins they fall in later pulses.
    d_kept = std::min(static_cast<int>(std::ceil((far - near) / p.step)) + 2, bins);
    return d_kept;
}

complex calibration::correct(pulse& profile) const
{
    const double farther = correction_for(profile, d_options.range_corrections, "range") -
                           d_options.range_bias;
    const double radians = correction_for(profile, d_options.phase_corrections, "phase");
    profile.first += farther - range_of_delay(d_options.loopback_delay);
    return complex(
        phasor(radians / (2 * pi) - profile.carrier * delay_of_range(farther)));
}

void calibration::apply(pulse profile,
                        const complex* bins,
                        const range_compressor::destination& place_for)
{
    const complex turn = correct(profile);
    const double near = d_options.min_range.value_or(profile.first);
    const int skipped = static_cast<int>(
        std::clamp((near - profile.first) / profile.step, 0.0, 1.0 * (d_bins - d_kept)));
    profile.first += skipped * profile.step;

    complex* out = place_for(profile);
    if (turn == complex(1))
        std::copy_n(bins + skipped, d_kept, out);
    else
        rows::scale(bins + skipped, turn, d_kept, out);
    if (d_options.range_gain != 0)
        apply_gain(profile, out);
}

void calibration::apply_gain(const pulse& profile, complex* bins)
{
    const std::pair axis(profile.ref_range + profile.first, profile.step);
    if (d_gain.empty() || axis != d_gain_axis) {
        d_gain_axis = axis;
        d_gain.resize(d_kept);
        for (int k = 0; k < d_kept; ++k)
            d_gain[k] =
                std::pow(static_cast<float>(std::max(axis.first + k * axis.second, 0.0)),
                         static_cast<float>(d_options.range_gain));
    }
    for (int k = 0; k < d_kept; ++k)
        bins[k] *= d_gain[k];
}

} // namespace gr::sar

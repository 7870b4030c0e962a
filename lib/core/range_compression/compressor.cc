// SPDX-License-Identifier: GPL-3.0-or-later

// The steps from pulses to profiles, in order.

#include "core/checks.h"
#include "core/range_compression/background.h"
#include "core/range_compression/calibration.h"
#include "core/range_compression/presummer.h"
#include "core/range_compression/profile_maker.h"
#include "core/range_compression/taper.h"
#include "core/require.h"
#include "core/waveform.h"

namespace gr::sar {
namespace {

class compressor final : public range_compressor
{
public:
    explicit compressor(range_options options)
        : d_options(std::move(options)),
          d_aperture_taper(d_options.aperture_window, d_options),
          d_background(d_options),
          d_calibration(d_options),
          d_presummer(d_options.presum)
    {
        d_options.backend = resolve(d_options.backend);
        [[maybe_unused]] const taper refused_now_if_bad(d_options.window, d_options);
        validate_phase_sign(d_options.phase_sign);
        if (d_options.waveform)
            validate(*d_options.waveform);
    }

    collection begin(const collection& input) override
    {
        check(input);
        if (input.domain != d_input.domain || input.samples != d_input.samples ||
            input.channels != d_input.channels)
            d_maker.reset();
        d_input = d_output = input;
        d_output.domain = domain::range;
        d_output.channels = 1;
        d_output.samples = 0;
        d_output.expected_pulses = d_presummer.groups_in(input.expected_pulses);
        d_presummer.begin(input.expected_pulses);
        d_started = false;
        if (input.domain != domain::raw) {
            const auto samples = static_cast<int>(input.samples);
            if (!d_maker)
                d_maker = input.domain == domain::range
                              ? from_range(d_options, samples)
                              : from_frequency(d_options, samples, samples);
            if (!d_calibration.gates())
                set_length(d_maker->bins());
        }
        return d_output;
    }

    collection profiles() const override { return d_output; }

    bool add(const pulse& described, const complex* samples) override
    {
        validate(described, samples, d_input.samples);
        if (!d_started)
            prepare_for(described);
        require(d_input.domain != domain::raw || has_raw_step(described),
                "pulse {}: the sample rate changes within an aperture",
                described.index);
        const double weight = aperture_weight(described.index);
        pulse profile =
            d_maker->load(static_cast<int>(d_batch.size()), described, samples);
        profile.weight *= weight;
        if (!d_started)
            set_length(d_calibration.begin(profile, d_maker->bins()));
        d_started = true;
        d_batch.push_back(profile);
        return static_cast<int>(d_batch.size()) < d_maker->rows();
    }

    size_t waiting() const override { return d_batch.size(); }

    void flush(const destination& place_for) override
    {
        const auto rows = static_cast<int>(d_batch.size());
        if (rows > 0)
            d_maker->transform(rows);
        for (int row = 0; row < rows; ++row)
            pass_on(d_batch[row], d_maker->profile(row, d_batch[row]), place_for);
        d_batch.clear();
    }

    std::optional<int64_t> end(std::optional<int64_t> pulse_count,
                               const destination& place_for) override
    {
        flush(place_for);
        return d_presummer.end(pulse_count, place_for);
    }

    sar::backend backend() const override { return d_options.backend; }

private:
    void check(const collection& input) const
    {
        validate(input);
        const std::optional<waveform>& sent = d_options.waveform;
        require(input.domain != domain::raw || sent,
                "raw echoes cannot be compressed without their waveform; give one");
        require(input.domain == domain::raw || !sent,
                "a waveform describes raw pulses, but these are in the {} domain; "
                "leave it out",
                name_of(input.domain));
        require(
            input.channels == 1 || (sent && sent->kind == waveform_kind::pulsed),
            "only a pulsed waveform can use a reference channel; leave the channel out");
        require(
            d_aperture_taper.is_flat() || input.expected_pulses,
            "an aperture window needs the pulse count, which this stream does not give; "
            "use 'none', or give pulse times or one position a pulse, and no min_speed");
        const auto background_samples = static_cast<int64_t>(d_options.background.size());
        require(background_samples == 0 || background_samples == input.samples,
                "the background has {} samples, but a pulse has {}",
                background_samples,
                input.samples);
    }

    void set_length(int bins)
    {
        d_output.samples = bins;
        validate(d_output);
    }

    bool has_raw_step(const pulse& raw) const
    {
        return nearly_equal(d_raw_step, raw.step, 1e-9);
    }

    void prepare_for(const pulse& first)
    {
        if (d_input.domain == domain::raw && !(d_maker && has_raw_step(first))) {
            d_maker = from_raw(first);
            d_raw_step = first.step;
        }
        std::vector<complex> empty_scene;
        if (!d_options.background.empty()) {
            const pulse profile = d_maker->load(0, first, d_options.background.data());
            d_maker->transform(1);
            const complex* bins = d_maker->profile(0, profile);
            empty_scene.assign(bins, bins + d_maker->bins());
        }
        d_background.begin(std::move(empty_scene));
    }

    std::unique_ptr<profile_maker> from_raw(const pulse& first) const
    {
        const waveform& sent = *d_options.waveform;
        const auto samples = static_cast<int>(d_input.samples / d_input.channels);
        validate(sent, first.step, samples);
        if (sent.kind == waveform_kind::fmcw)
            return from_fmcw(d_options, samples, first);
        if (sent.kind == waveform_kind::impulse)
            return from_impulse(d_options, samples, first);
        return from_pulsed(d_options, samples, static_cast<int>(d_input.channels), first);
    }

    double aperture_weight(int64_t index) const
    {
        if (d_aperture_taper.is_flat())
            return 1;
        require(index < *d_input.expected_pulses,
                "pulse {} is past the {} that the aperture window was fitted to",
                index,
                *d_input.expected_pulses);
        return d_aperture_taper(index, *d_input.expected_pulses);
    }

    void pass_on(const pulse& profile, complex* bins, const destination& place_for)
    {
        d_background.subtract(bins, d_maker->bins());
        if (d_options.presum == 1) {
            d_calibration.apply(profile, bins, place_for);
            return;
        }
        pulse calibrated;
        d_calibrated.resize(d_output.samples);
        d_calibration.apply(profile, bins, [&](const pulse& described) {
            calibrated = described;
            return d_calibrated.data();
        });
        d_presummer.add(calibrated, d_calibrated, place_for);
    }

    range_options d_options;
    taper d_aperture_taper;
    background d_background;
    calibration d_calibration;
    presummer d_presummer;
    collection d_input;
    collection d_output;
    bool d_started = false; // Whether the aperture has had a pulse
    double d_raw_step = 0;
    std::unique_ptr<profile_maker> d_maker; // Kept while apertures keep their shape
    std::vector<pulse> d_batch;
    std::vector<complex> d_calibrated;
};

} // namespace

std::unique_ptr<range_compressor> range_compressor::make(const range_options& options)
{
    return std::make_unique<compressor>(options);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

// Real radio-frequency profiles: the positive side of their band is cut out of the
// spectrum, moved to frequency 0 and sampled no more finely than it needs.

#include "core/range_compression/band.h"
#include "core/range_compression/filtering_maker.h"
#include "core/rows.h"
#include "core/waveform.h"

namespace gr::sar {
namespace {

class impulses final : public filtering_maker
{
public:
    impulses(const range_options& options,
             const filter_shape& shape,
             const std::vector<complex>& response,
             double carrier)
        : filtering_maker(options.backend, shape, response),
          d_sent(*options.waveform),
          d_carrier(carrier)
    {
    }

    pulse load(int row, pulse described, const complex* samples) override
    {
        std::transform(samples, samples + shape().samples, input(row, 0), [](complex s) {
            return complex(s.real());
        });
        loaded(row);
        pulse made = along_range(d_sent, described);
        made.step = bin_step(made.step, shape());
        made.carrier = d_carrier;
        return made;
    }

    // The transform counts the carrier's phase from sample 0, and not from range 0.
    complex* profile(int row, const pulse& described) override
    {
        complex* bins = filtering_maker::profile(row, described);
        const complex turn(phasor(-d_carrier * delay_of_range(described.first)));
        rows::scale(bins, turn, shape().bins, bins);
        return bins;
    }

private:
    waveform d_sent;
    double d_carrier;
};

} // namespace

std::unique_ptr<profile_maker>
from_impulse(const range_options& options, int samples, const pulse& raw)
{
    pulse profile = along_range(*options.waveform, raw);
    filter_shape shape{};
    shape.samples = samples;
    shape.channels = 1;
    shape.forward_length = fast_length(samples + window_spread);

    // The carrier becomes the nearest harmonic, so the band is up to half of one aside.
    const double fundamental = 1 / (shape.forward_length * delay_of_range(profile.step));
    const double middle = std::round(profile.carrier / fundamental);
    shape.shift = static_cast<int>(std::fmod(middle, shape.forward_length));
    shape.inverse_length = length_for_band(options.waveform->bandwidth / fundamental + 1);
    shape.bins = bins_over(samples, shape);
    profile.carrier = middle * fundamental;
    profile.step = bin_step(profile.step, shape);

    band_window window(options);
    const std::vector<float>& weight = window.response(
        profile, shape.inverse_length, 2 / static_cast<float>(shape.forward_length));
    return std::make_unique<impulses>(options,
                                      shape,
                                      std::vector<complex>(weight.begin(), weight.end()),
                                      profile.carrier);
}

} // namespace gr::sar

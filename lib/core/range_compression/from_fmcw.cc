// SPDX-License-Identifier: GPL-3.0-or-later

// An FMCW beat is frequency samples, but for a phase that depends on range alone.

#include "core/range_compression/profile_maker.h"
#include "core/rows.h"
#include "core/waveform.h"

namespace gr::sar {
namespace {

class beats final : public profile_maker
{
public:
    beats(const range_options& options, int samples, const pulse& raw)
        : d_sent(*options.waveform),
          d_rising(samples),
          d_skew(std::min(longest_delay(d_sent, raw.step) / raw.step, 1.0 * samples)),
          d_spectra(from_frequency(
              options, samples, samples + 2 * static_cast<int>(std::ceil(d_skew))))
    {
        // A real beat has half its amplitude in a mirror image, which is left out.
        const int all_bins = d_spectra->bins();
        d_correction.resize(d_sent.real ? all_bins / 2 : all_bins);
        const double spacing = range_of_delay(longest_delay(d_sent, raw.step)) /
                               static_cast<double>(d_correction.size());
        for (size_t k = 0; k < d_correction.size(); ++k)
            d_correction[k] =
                complex((d_sent.real ? 2.0 : 1.0) *
                        std::conj(video_phase(d_sent, static_cast<double>(k) * spacing)));
    }

    int bins() const override { return static_cast<int>(d_correction.size()); }
    int rows() const override { return d_spectra->rows(); }

    pulse load(int row, pulse described, const complex* samples) override
    {
        pulse spectrum = along_frequency(d_sent, described);
        const double skew = d_skew * spectrum.step;
        std::copy_n(samples, d_rising.size(), d_rising.begin());
        if (d_sent.real)
            for (complex& sample : d_rising)
                sample.imag(0);
        if (spectrum.step < 0) {
            std::reverse(d_rising.begin(), d_rising.end());
            spectrum.first += static_cast<double>(d_rising.size() - 1) * spectrum.step;
            spectrum.step = -spectrum.step;
        }
        pulse made = d_spectra->load(row, spectrum, d_rising.data());
        (skew > 0 ? made.band_low : made.band_high) -= skew;
        return made;
    }

    void transform(int rows) override { d_spectra->transform(rows); }

    complex* profile(int row, const pulse& described) override
    {
        complex* bins = d_spectra->profile(row, described);
        rows::multiply(bins, d_correction.data(), d_correction.size(), bins);
        return bins;
    }

private:
    waveform d_sent;
    std::vector<complex> d_rising;
    // A far echo left the antenna this many samples earlier in the ramp. Removing the
    // video phase moves its band there.
    double d_skew;
    std::unique_ptr<profile_maker> d_spectra;
    std::vector<complex> d_correction;
};

} // namespace

std::unique_ptr<profile_maker>
from_fmcw(const range_options& options, int samples, const pulse& raw)
{
    return std::make_unique<beats>(options, samples, raw);
}

} // namespace gr::sar

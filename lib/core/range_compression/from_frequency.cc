// SPDX-License-Identifier: GPL-3.0-or-later

// Frequency samples are windowed, padded and transformed.

#include "core/fft/batch_fft.h"
#include "core/range_compression/band.h"
#include "core/range_compression/profile_maker.h"
#include "core/rows.h"

namespace gr::sar {
namespace {

class spectra final : public profile_maker
{
public:
    spectra(const range_options& options, int samples, int bins)
        : d_conjugate(options.phase_sign > 0),
          d_window(options),
          d_samples(samples),
          d_bins(bins),
          d_rotated(bins),
          d_fft(batch_fft::make(options.backend, bins, rows_a_batch(bins)))
    {
    }

    int bins() const override { return d_bins; }
    int rows() const override { return rows_a_batch(d_bins); }

    // Puts the middle of the band, which becomes the carrier, at frequency 0.
    pulse load(int row, pulse p, const complex* samples) override
    {
        const band used(p, p.first, p.step, d_samples);
        const float* weight = d_window.weights(used.count).data();
        const complex* in = samples + used.first;
        complex* out = start_of(row);
        const int below = used.count / 2;
        for (int n = below; n < used.count; ++n)
            out[n - below] = weight[n] * in[n];
        std::fill(out + used.count - below, out + d_bins - below, complex());
        for (int n = 0; n < below; ++n)
            out[d_bins - below + n] = weight[n] * in[n];
        if (d_conjugate)
            rows::copy(out, d_bins, out, true);

        p.carrier = p.first + (used.first + below) * p.step;
        p.band_low = p.first + (used.first - 0.5) * p.step;
        p.band_high = p.band_low + used.count * p.step;
        p.step = speed_of_light / (2 * p.step * d_bins);
        const int negative_bins =
            static_cast<int>(std::clamp(p.ref_range / p.step, 0.0, d_bins / 2.0));
        p.first = -negative_bins * p.step;
        return p;
    }

    void transform(int rows) override { d_fft->run(rows, batch_fft::inverse); }

    // A transform puts the bins before the reference range last.
    complex* profile(int row, const pulse& described) override
    {
        complex* bins = start_of(row);
        const int64_t negative_bins = std::llround(-described.first / described.step);
        if (negative_bins == 0)
            return bins;
        std::rotate_copy(
            bins, bins + d_bins - negative_bins, bins + d_bins, d_rotated.begin());
        return d_rotated.data();
    }

private:
    complex* start_of(size_t row) { return d_fft->data() + row * d_bins; }

    bool d_conjugate;
    band_window d_window;
    int d_samples;
    int d_bins;
    std::vector<complex> d_rotated;
    std::unique_ptr<batch_fft> d_fft;
};

} // namespace

std::unique_ptr<profile_maker>
from_frequency(const range_options& options, int samples, int room_for_samples)
{
    const int bins = fast_length(
        static_cast<int64_t>(std::ceil(least_oversampling * room_for_samples)));
    return std::make_unique<spectra>(options, samples, bins);
}

} // namespace gr::sar

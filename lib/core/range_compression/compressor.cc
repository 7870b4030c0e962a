// SPDX-License-Identifier: GPL-3.0-or-later

// What the back ends share: laying out and weighting each pulse's spectrum.

#include "core/range_compression/batch_fft.h"
#include "core/range_compression/taper.h"
#include "core/require.h"

#include <algorithm>
#include <numeric>

namespace gr::sar {
namespace {

// The least multiple of 8, from `least` up, that has only small prime factors.
int fast_length(int64_t least)
{
    for (int64_t length = (least + 7) / 8 * 8;; length += 8) {
        int64_t rest = length;
        for (const int prime : { 2, 3, 5, 7 })
            while (rest % prime == 0)
                rest /= prime;
        if (rest == 1)
            return static_cast<int>(length);
    }
}

// The samples of a spectrum that lie in a pulse's band.
struct band {
    int first;
    int count;

    band(const pulse& described, double first_frequency, double step, int samples)
        : first(0), count(samples)
    {
        if (!described.has_band())
            return;
        constexpr double slack = 1e-3; // keeps a sample that is on the edge
        const double low = std::max(
            std::ceil((described.band_low - first_frequency) / step - slack), 0.0);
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
};

class compressor final : public range_compressor
{
public:
    explicit compressor(const range_options& options)
        : d_backend(resolve(options.backend)),
          d_conjugate(options.phase_sign > 0),
          d_range_taper(options.window, options),
          d_aperture_taper(options.aperture_window, options)
    {
        require(std::abs(options.phase_sign) == 1,
                "the phase sign must be -1 or +1, not {}",
                options.phase_sign);
    }

    collection begin(const collection& input) override
    {
        validate(input);
        require(input.domain != domain::raw,
                "raw echoes cannot be compressed here; give range profiles or frequency "
                "samples");
        require(
            d_aperture_taper.is_flat() || input.expected_pulses,
            "an aperture window needs the pulse count, which this stream does not give; "
            "use 'none'");
        d_input = input;
        collection output = input;
        output.domain = domain::range;
        if (input.domain == domain::frequency)
            output.samples = fast_length((5 * input.samples + 3) / 4);
        validate(output);
        d_bins = static_cast<int>(output.samples);
        // The window spreads each sample, which must not wrap round to the other end.
        constexpr int guard = 32;
        prepare(input.domain == domain::frequency ? d_bins
                : passes_through()                ? 0
                                                  : fast_length(d_bins + guard));
        return output;
    }

    bool add(const pulse& described, const complex* samples) override
    {
        validate(described, samples, d_input.samples);
        complex* out = row(d_batch.size());
        entry added{ described, 0 };
        if (!d_aperture_taper.is_flat()) {
            require(described.index < *d_input.expected_pulses,
                    "pulse {} is past the {} that the aperture window was fitted to",
                    described.index,
                    *d_input.expected_pulses);
            added.profile.weight *=
                d_aperture_taper(described.index, *d_input.expected_pulses);
        }
        if (d_input.domain == domain::frequency) {
            lay_out_spectrum(samples, out, added);
        } else {
            require(
                passes_through() || described.has_band(),
                "pulse {} has no bandwidth, which windowing a range profile needs; give "
                "one, or use the window 'none'",
                described.index);
            std::fill(std::copy_n(samples, d_bins, out), out + row_length(), complex());
        }
        if (d_conjugate)
            std::transform(
                out, out + row_length(), out, [](complex s) { return std::conj(s); });
        d_batch.push_back(added);
        return d_batch.size() < d_rows;
    }

    void flush(const destination& place_for) override
    {
        const int rows = static_cast<int>(d_batch.size());
        if (rows > 0 && !passes_through()) {
            if (d_input.domain == domain::range) {
                d_fft->run(rows, batch_fft::forward);
                for (int r = 0; r < rows; ++r)
                    weight_spectrum(d_batch[r].profile, row(r));
            }
            d_fft->run(rows, batch_fft::inverse);
        }
        for (int r = 0; r < rows; ++r)
            std::rotate_copy(row(r),
                             row(r) + d_bins - d_batch[r].negative_bins,
                             row(r) + d_bins,
                             place_for(d_batch[r].profile));
        d_batch.clear();
    }

    sar::backend backend() const override { return d_backend; }

private:
    struct entry {
        pulse profile;
        int negative_bins; // Those before the reference range, which a transform puts
                           // last
    };

    bool passes_through() const
    {
        return d_input.domain == domain::range && d_range_taper.is_flat();
    }
    size_t row_length() const { return d_fft ? d_fft_length : d_bins; }
    complex* row(size_t r)
    {
        return (d_fft ? d_fft->data() : d_plain.data()) + r * row_length();
    }

    void prepare(int fft_length)
    {
        constexpr int samples_a_batch = 1 << 18;
        d_rows = std::clamp(samples_a_batch / std::max(fft_length, d_bins), 1, 1024);
        if (fft_length != d_fft_length)
            d_fft = fft_length > 0
                        ? batch_fft::make(d_backend, fft_length, static_cast<int>(d_rows))
                        : nullptr;
        d_fft_length = fft_length;
        d_plain.resize(d_fft ? 0 : d_rows * d_bins);
    }

    // The window over `count` samples, scaled to sum to 1.
    const std::vector<float>& weights(int count)
    {
        if (static_cast<int>(d_weights.size()) != count) {
            d_weights.resize(count);
            for (int n = 0; n < count; ++n)
                d_weights[n] = static_cast<float>(d_range_taper(n, count));
            const double sum = std::accumulate(d_weights.begin(), d_weights.end(), 0.0);
            for (float& weight : d_weights)
                weight = static_cast<float>(weight / sum);
        }
        return d_weights;
    }

    // Puts the middle of the band, which becomes the carrier, at frequency 0.
    void lay_out_spectrum(const complex* samples, complex* out, entry& added)
    {
        pulse& p = added.profile;
        const band used(p, p.first, p.step, static_cast<int>(d_input.samples));
        const float* weight = weights(used.count).data();
        const complex* in = samples + used.first;
        const int below = used.count / 2;
        for (int n = below; n < used.count; ++n)
            out[n - below] = weight[n] * in[n];
        std::fill(out + used.count - below, out + d_bins - below, complex());
        for (int n = 0; n < below; ++n)
            out[d_bins - below + n] = weight[n] * in[n];

        p.carrier = p.first + (used.first + below) * p.step;
        p.band_low = p.first + (used.first - 0.5) * p.step;
        p.band_high = p.band_low + used.count * p.step;
        p.step = speed_of_light / (2 * p.step * d_bins);
        added.negative_bins =
            static_cast<int>(std::clamp(p.ref_range / p.step, 0.0, d_bins / 2.0));
        p.first = -added.negative_bins * p.step;
    }

    // Windows the transform of a range profile, keeping a target's peak as it was.
    void weight_spectrum(const pulse& p, complex* spectrum)
    {
        const int half = d_fft_length / 2;
        const double step = speed_of_light / (2 * p.step * d_fft_length);
        const band used(p, p.carrier - half * step, step, d_fft_length);
        const std::vector<float>& weight = weights(used.count);
        const float scale =
            static_cast<float>(used.count) / static_cast<float>(d_fft_length);
        for (int k = 0; k < d_fft_length; ++k) {
            const int n = (k < half ? k + half : k - half) - used.first;
            spectrum[k] *= n >= 0 && n < used.count ? scale * weight[n] : 0;
        }
    }

    sar::backend d_backend;
    bool d_conjugate;
    taper d_range_taper;
    taper d_aperture_taper;
    std::vector<float> d_weights;
    collection d_input;
    int d_bins = 0;
    int d_fft_length = 0;
    size_t d_rows = 0;
    std::unique_ptr<batch_fft> d_fft;
    std::vector<complex> d_plain; // The batch, where there is nothing to transform
    std::vector<entry> d_batch;
};

} // namespace

std::unique_ptr<range_compressor> range_compressor::make(const range_options& options)
{
    return std::make_unique<compressor>(options);
}

} // namespace gr::sar

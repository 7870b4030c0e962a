// SPDX-License-Identifier: GPL-3.0-or-later

// Range profiles keep their bins, and are transformed only to be windowed.

#include "core/fft/batch_fft.h"
#include "core/range_compression/band.h"
#include "core/range_compression/profile_maker.h"
#include "core/require.h"
#include "core/rows.h"

namespace gr::sar {
namespace {

class plain_profiles final : public profile_maker
{
public:
    plain_profiles(const range_options& options, int samples)
        : d_conjugate(options.phase_sign > 0),
          d_bins(samples),
          d_batch(static_cast<size_t>(plain_profiles::rows()) * samples)
    {
    }

    int bins() const override { return d_bins; }
    // These are only copied, so the batch is one that the nearer caches hold.
    int rows() const override { return rows_a_batch(4 * d_bins); }

    pulse load(int row, pulse described, const complex* samples) override
    {
        rows::copy(samples, d_bins, profile(row, described), d_conjugate);
        return described;
    }

    void transform(int /*rows*/) override {}

    complex* profile(int row, const pulse& /*described*/) override
    {
        return &d_batch[static_cast<size_t>(row) * d_bins];
    }

private:
    bool d_conjugate;
    int d_bins;
    std::vector<complex> d_batch;
};

class windowed_profiles final : public profile_maker
{
public:
    windowed_profiles(const range_options& options, int samples)
        : d_conjugate(options.phase_sign > 0),
          d_window(options),
          d_bins(samples),
          d_length(fast_length(samples + window_spread)),
          d_loaded(rows_a_batch(d_length)),
          d_fft(batch_fft::make(options.backend, d_length, rows_a_batch(d_length)))
    {
    }

    int bins() const override { return d_bins; }
    int rows() const override { return rows_a_batch(d_length); }

    pulse load(int row, pulse described, const complex* samples) override
    {
        require(described.has_band(),
                "pulse {} has no bandwidth, which windowing a range profile needs; give "
                "one, or use the window 'none'",
                described.index);
        complex* out = profile(row, described);
        rows::copy(samples, d_bins, out, d_conjugate);
        std::fill(out + d_bins, out + d_length, complex());
        d_loaded[row] = described;
        return described;
    }

    // Every pulse may have a band of its own, so no one filter serves the batch.
    void transform(int rows) override
    {
        d_fft->run(rows, batch_fft::forward);
        for (int row = 0; row < rows; ++row) {
            const std::vector<float>& weight = d_window.response(
                d_loaded[row], d_length, 1 / static_cast<float>(d_length));
            complex* spectrum = profile(row, d_loaded[row]);
            for (int k = 0; k < d_length; ++k)
                spectrum[k] *= weight[k];
        }
        d_fft->run(rows, batch_fft::inverse);
    }

    complex* profile(int row, const pulse& /*described*/) override
    {
        return d_fft->data() + static_cast<size_t>(row) * d_length;
    }

private:
    bool d_conjugate;
    band_window d_window;
    int d_bins;
    int d_length;
    std::vector<pulse> d_loaded;
    std::unique_ptr<batch_fft> d_fft;
};

} // namespace

std::unique_ptr<profile_maker> from_range(const range_options& options, int samples)
{
    if (options.window == window::none)
        return std::make_unique<plain_profiles>(options, samples);
    return std::make_unique<windowed_profiles>(options, samples);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/spectrum.h"
#include "core/kaiser_window.h"
#include "core/parallel.h"

#include <algorithm>
#include <numeric>

namespace gr::sar::bp::factorized {
namespace {

constexpr int min_segment_length = 32;
constexpr int max_segment_length = 1024;

// This window's sidelobes are 90 dB down, and it smears a line by 4 harmonics each way.
constexpr double kaiser_beta = 12;
constexpr int smear = 4;

} // namespace

void spectrum_meter::set_length(int length)
{
    if (static_cast<size_t>(length) == d_window.size())
        return;
    const kaiser_window kaiser(kaiser_beta);
    d_window.resize(length);
    for (int n = 0; n < length; ++n)
        d_window[n] = static_cast<float>(kaiser(2 * (n + 0.5) / length - 1));
    for (profile& each : d_profiles)
        each.fft = make_cpu_fft(length, 1);
}

void spectrum_meter::measure(profile& pulse) const
{
    const size_t length = d_window.size();
    const auto square = [](double part) { return part * part; };
    complex* values = pulse.fft->data();
    pulse.powers.assign(length, 0);
    pulse.segments = 0;
    for (size_t first = 0; first + length <= pulse.samples.size(); first += length / 4) {
        for (size_t n = 0; n < length; ++n)
            values[n] = d_window[n] * pulse.samples[first + n];
        pulse.fft->run(1, batch_fft::forward);
        for (size_t n = 0; n < length; ++n)
            pulse.powers[n] += square(values[n].real()) + square(values[n].imag());
        ++pulse.segments;
    }
}

spectrum_reading spectrum_meter::read(const pulse_block& block,
                                      const sample_fetcher& fetch)
{
    const oversampler& staged = *block.filter;
    const auto bins_of = [&](const staged_pulse& p) {
        return (p.bins - 1) / staged.factor + 1;
    };
    int length = max_segment_length;
    while (length > min_segment_length && 2 * length > bins_of(block.typical()))
        length /= 2;
    set_length(length);

    for (size_t n = 0; n < d_profiles.size(); ++n) {
        const staged_pulse& pulse =
            block.pulses[(2 * n + 1) * block.pulses.size() / (2 * d_profiles.size())];
        std::vector<complex>& samples = d_profiles[n].samples;
        samples.resize(bins_of(pulse));
        fetch(pulse.coarse_offset + staged.lead(), bins_of(pulse), samples.data());
    }
    parallel_for(static_cast<int>(d_profiles.size()), d_threads, [this](int n) {
        measure(d_profiles[n]);
    });
    std::vector<double> powers(length);
    int segments = 0;
    for (const profile& each : d_profiles) {
        for (int n = 0; n < length; ++n)
            powers[n] += each.powers[n];
        segments += each.segments;
    }

    // From here on, they are by the harmonic's magnitude.
    for (int n = 1; n < length / 2; ++n)
        powers[n] += powers[length - n];
    powers.resize(length / 2 + 1);

    const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
    int edge = length / 2;
    for (double beyond = powers[edge]; edge > 0 && beyond <= d_leakage * total;)
        beyond += powers[--edge];
    const double measured = edge == length / 2 ? 1 : 2.0 * (edge - smear) / length;
    const double window_power =
        std::inner_product(d_window.begin(), d_window.end(), d_window.begin(), 0.0);
    return { std::max(staged.occupancy, measured),
             total / (std::max(segments, 1) * window_power * length) };
}

} // namespace gr::sar::bp::factorized

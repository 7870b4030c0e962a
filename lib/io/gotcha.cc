// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include "io/mat_file.h"

#include <gnuradio/sar/pulse_store.h>

#include <algorithm>
#include <mutex>

namespace gr::sar::io {
namespace {

struct gotcha_file {
    size_t samples = 0; // In each pulse
    std::vector<pulse> pulses;
    std::vector<complex> history;
};

std::vector<double> reals(const mat_struct& data, const char* field, size_t wanted)
{
    const mat_array found = data.array(field);
    require(found.values.size() == wanted,
            "'{}' has {} values, but 'fp' needs {}",
            field,
            found.values.size(),
            wanted);
    std::vector<double> values;
    for (const std::complex<double> value : found.values)
        values.push_back(value.real());
    return values;
}

pulse with_frequencies(const std::vector<double>& frequencies)
{
    // Single precision makes each step uneven, so the ends set the spacing.
    pulse p;
    p.first = frequencies.front();
    p.step = (frequencies.back() - p.first) / static_cast<double>(frequencies.size() - 1);
    for (size_t n = 0; n < frequencies.size(); ++n)
        require(std::abs(frequencies[n] - p.first - static_cast<double>(n) * p.step) <
                    0.05 * p.step,
                "'freq' does not rise in even steps; resample it");
    p.band_low = p.first - p.step / 2;
    p.band_high = frequencies.back() + p.step / 2;
    p.carrier = (p.band_low + p.band_high) / 2;
    return p;
}

gotcha_file parse(const mat_struct& data, bool autofocus)
{
    const mat_array history = data.array("fp");
    require(history.rows >= 2, "'fp' needs at least two frequencies");
    const size_t count = history.values.size() / history.rows;
    const auto x = reals(data, "x", count);
    const auto y = reals(data, "y", count);
    const auto z = reals(data, "z", count);
    const std::vector<double> none(count);
    const auto range_fix = autofocus ? reals(data, "af.r_correct", count) : none;
    const auto phase_fix = autofocus ? reals(data, "af.ph_correct", count) : none;

    gotcha_file result{ history.rows, {}, {} };
    pulse p = with_frequencies(reals(data, "freq", history.rows));
    for (size_t n = 0; n < count; ++n) {
        p.index = static_cast<int64_t>(n);
        p.tx = p.rx = { x[n], y[n], z[n] };
        p.boresight = -1 * p.tx;
        // The stored r0 is rounded apart from the position, by enough to smear the image.
        p.ref_range = length(p.tx) + range_fix[n];
        const std::complex<double> turn = std::polar(1.0, phase_fix[n]);
        for (size_t k = 0; k < history.rows; ++k)
            result.history.emplace_back(turn * history.values[n * history.rows + k]);
        try {
            validate(p, &result.history[n * history.rows], history.rows);
        } catch (const std::invalid_argument& error) {
            refuse("{}; mend that pulse or leave the file out", error.what());
        }
        result.pulses.push_back(p);
    }
    return result;
}

gotcha_file load(const path& name, bool autofocus)
{
    require_readable(name);
    return naming_file(name, [&] { return parse(mat_struct(name, "data"), autofocus); });
}

struct extent {
    path name;
    size_t first_pulse;
    size_t pulses;
};

//! MAT files are compressed, so it holds one at a time, and threads take turns with that.
class gotcha_store final : public pulse_store
{
public:
    gotcha_store(pulse_batch whole, std::vector<extent> files, bool autofocus)
        : pulse_store(std::move(whole)), d_files(std::move(files)), d_autofocus(autofocus)
    {
    }

private:
    bool reads_in_parallel() const override { return false; }

    void read_stored(size_t first, size_t count, unsigned char* out) const override
    {
        const std::lock_guard lock(d_mutex);
        for (size_t n = 0; n < count; ++n)
            read_pulse(first + n, reinterpret_cast<complex*>(out + n * pulse_bytes()));
    }

    void read_pulse(size_t n, complex* out) const
    {
        const auto holds = [&](const extent& e) {
            return n >= e.first_pulse && n < e.first_pulse + e.pulses;
        };
        const auto samples = static_cast<size_t>(geometry().collection.samples);
        if (!d_open || !holds(*d_open)) {
            const extent& next = *std::find_if(d_files.begin(), d_files.end(), holds);
            d_open = nullptr;
            d_loaded = load(next.name, d_autofocus);
            require(d_loaded.pulses.size() == next.pulses && d_loaded.samples <= samples,
                    "{}: the file changed while it was being read; run again",
                    next.name.string());
            d_open = &next;
        }
        // Zeros lengthen a file with fewer frequencies; they are outside its band.
        const complex* first =
            &d_loaded.history[(n - d_open->first_pulse) * d_loaded.samples];
        std::fill(std::copy_n(first, d_loaded.samples, out), out + samples, complex());
    }

    std::vector<extent> d_files;
    bool d_autofocus;
    mutable std::mutex d_mutex;
    mutable const extent* d_open = nullptr;
    mutable gotcha_file d_loaded;
};

pulse_store::sptr open_gotcha(const std::vector<path>& files, bool autofocus)
{
    require(!files.empty(), "no Gotcha file was given; name at least one .mat file");
    pulse_batch whole;
    geometry& described = whole.geometry;
    described.collection.domain = domain::frequency;
    std::vector<extent> extents;
    for (const path& name : files) {
        const gotcha_file loaded = load(name, autofocus);
        extents.push_back({ name, described.pulses.size(), loaded.pulses.size() });
        described.collection.samples =
            std::max(described.collection.samples, static_cast<int64_t>(loaded.samples));
        for (pulse p : loaded.pulses) {
            p.index = static_cast<int64_t>(described.pulses.size());
            described.pulses.push_back(p);
        }
    }
    whole.final_count = described.collection.expected_pulses =
        static_cast<int64_t>(whole.size());
    return std::make_shared<gotcha_store>(
        std::move(whole), std::move(extents), autofocus);
}

} // namespace
} // namespace gr::sar::io

namespace gr::sar {

pulse_store::sptr pulse_store::gotcha(const std::vector<std::filesystem::path>& files,
                                      bool autofocus)
{
    return io::open_gotcha(files, autofocus);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/cphd/vectors.h"
#include "core/local_frame.h"
#include "io/capture_time.h"

#include <boost/endian/conversion.hpp>

#include <limits>

namespace gr::sar::io::cphd {
namespace {

//! Interprets one vector's parameters.
class parameter_record
{
public:
    parameter_record(const metadata& file, const unsigned char* record)
        : d_file(file), d_at(file.layout), d_record(record)
    {
    }

    //! Why the vector cannot be used, or null.
    const char* fault() const
    {
        if (d_at.has_signal && load<int64_t>(*d_at.has_signal) == 0)
            return "SIGNAL is 0";
        if (!is_position(d_at.tx_position) || !is_position(d_at.rx_position) ||
            !is_position(d_at.reference_point))
            return "a position is NaN, zero or absurd";
        if (!is_positive(real(d_at.band_low)) ||
            !is_positive(real(d_at.band_high) - real(d_at.band_low)))
            return "FX1 and FX2 are not a band";
        if (!is_moderate(real(d_at.first_sample)) || !is_positive(real(d_at.sample_step)))
            return "SC0 or SCSS is unusable";
        if (!is_moderate(real(d_at.tx_time)) ||
            !(std::abs(scale()) <= std::numeric_limits<float>::max()))
            return "TxTime or AmpSF is NaN or absurd";
        return nullptr;
    }

    double scale() const { return d_at.amplitude ? real(*d_at.amplitude) : 1; }

    //! A profile is centred on its reference range, but a file's echoes need not be.
    double added_delay() const
    {
        if (d_file.info.domain != domain::frequency)
            return 0;
        const double earliest = real(d_at.earliest_echo);
        const double latest = real(d_at.latest_echo);
        const double period = 1 / real(d_at.sample_step);
        const bool is_swath = latest > earliest && latest - earliest <= period;
        const bool fits = std::max(-earliest, latest) <= 0.48 * period;
        return is_swath && !fits ? (earliest + latest) / 2 : 0;
    }

    pulse to_pulse(const local_frame& frame) const
    {
        constexpr double metres_a_second = speed_of_light / 2;
        const double unit = d_file.info.domain == domain::range ? metres_a_second : 1;
        const vec3 reference = frame.from_earth_centred(xyz(d_at.reference_point));
        pulse p;
        p.time = real(d_at.tx_time);
        p.tx = frame.from_earth_centred(xyz(d_at.tx_position));
        p.rx = frame.from_earth_centred(xyz(d_at.rx_position));
        p.boresight = reference - p.tx;
        p.ref_range = (length(p.tx - reference) + length(p.rx - reference)) / 2 +
                      metres_a_second * added_delay();
        p.first = unit * real(d_at.first_sample);
        p.step = unit * real(d_at.sample_step);
        p.band_low = real(d_at.band_low);
        p.band_high = real(d_at.band_high);
        p.carrier = (p.band_low + p.band_high) / 2;
        return p;
    }

private:
    // No real value is near these bounds, and no product within them overflows.
    static bool is_moderate(double value) { return std::abs(value) < 1e18; }
    static bool is_positive(double value) { return value > 1e-18 && is_moderate(value); }

    bool is_position(int64_t offset) const { return is_positive(length(xyz(offset))); }

    template <class Word>
    Word load(int64_t offset) const
    {
        using namespace boost::endian;
        return endian_load<Word, sizeof(Word), order::big>(d_record + offset);
    }

    double real(int64_t offset) const { return load<double>(offset); }

    vec3 xyz(int64_t offset) const
    {
        return { real(offset), real(offset + 8), real(offset + 16) };
    }

    const metadata& d_file;
    const parameter_layout& d_at;
    const unsigned char* d_record;
};

//! Calls \p use with the number and the record of each vector in the range and stride.
template <class Use>
void for_each_record(file_bytes& in,
                     const metadata& file,
                     size_t channel,
                     const cphd_options& options,
                     Use use)
{
    const int64_t vectors = file.info.channels[channel].vectors;
    const int64_t end = options.end_vector.value_or(vectors);
    require(options.first_vector >= 0 && options.first_vector < end && end <= vectors,
            "it has no vectors from {} up to {}; choose a range within 0 to {}",
            options.first_vector,
            end,
            vectors);
    require(options.stride >= 1, "the stride must be 1 or more, not {}", options.stride);
    const int64_t stride = std::min(options.stride, vectors);

    const int64_t size = file.layout.record_bytes;
    const int64_t records_a_read = (1 << 18) / size;
    std::vector<unsigned char> records;
    for (int64_t n = options.first_vector; n < end;) {
        const int64_t first = n;
        const int64_t count = std::min(records_a_read, end - first);
        records.resize(count * size);
        in.read({ file.offsets[channel].parameters + first * size, count * size },
                records.data());
        for (; n < first + count; n += stride)
            use(n, parameter_record(file, &records[(n - first) * size]));
    }
}

//! Unwrapped, in radians.
std::vector<double> azimuths_of(const std::vector<pulse>& pulses)
{
    std::vector<double> azimuths;
    for (const pulse& p : pulses) {
        const vec3 look = length(p.rx) * p.tx + length(p.tx) * p.rx;
        const double angle = std::atan2(look.y, look.x);
        const double before = azimuths.empty() ? angle : azimuths.back();
        azimuths.push_back(before + std::remainder(angle - before, 2 * pi));
    }
    return azimuths;
}

void keep_angle(double degrees, chosen_vectors& chosen, std::vector<int64_t>& unusable)
{
    std::vector<pulse>& pulses = chosen.described.pulses;
    const std::vector<double> azimuths = azimuths_of(pulses);
    const auto [least, most] = std::minmax_element(azimuths.begin(), azimuths.end());
    const double middle = (*least + *most) / 2;
    size_t kept = 0;
    for (size_t n = 0; n < pulses.size(); ++n) {
        if (std::abs(azimuths[n] - middle) <= degrees * pi / 360) {
            pulses[kept] = pulses[n];
            chosen.stored[kept++] = chosen.stored[n];
        }
    }
    require(kept > 0,
            "no vector is within an aperture angle of {} degrees; "
            "choose one of up to {:.3g}",
            degrees,
            (*most - *least) * 180 / pi);
    if (kept == pulses.size())
        return;
    pulses.resize(kept);
    chosen.stored.resize(kept);
    const auto is_outside = [&](int64_t number) {
        return number < chosen.stored.front().number ||
               number > chosen.stored.back().number;
    };
    unusable.erase(std::remove_if(unusable.begin(), unusable.end(), is_outside),
                   unusable.end());
}

//! An image needs no date, so one that is missing or blanked out is not an error.
std::optional<radio_time> start_of(const cphd_info& info)
{
    try {
        const std::optional<written_time> start = parse_datetime(info.start_time);
        return start ? std::optional(start->time) : std::nullopt;
    } catch (const std::invalid_argument&) {
        return {};
    }
}

} // namespace

chosen_vectors choose_vectors(file_bytes& in,
                              const metadata& file,
                              size_t channel,
                              const cphd_options& options)
{
    chosen_vectors chosen;
    std::vector<pulse>& pulses = chosen.described.pulses;
    std::vector<int64_t> unusable;
    const char* last_fault = "";
    const local_frame frame(file.origin);
    const auto take = [&](int64_t number, const parameter_record& record) {
        if (const char* fault = record.fault()) {
            last_fault = fault;
            unusable.push_back(number);
            return;
        }
        pulses.push_back(record.to_pulse(frame));
        chosen.stored.push_back(
            { number, static_cast<float>(record.scale()), record.added_delay() });
    };
    for_each_record(in, file, channel, options, take);
    require(!pulses.empty(),
            "none of the {} vector(s) chosen from channel '{}' is usable "
            "(in the last, {}); choose others",
            unusable.size(),
            file.info.channels[channel].id,
            last_fault);
    if (options.aperture_angle)
        keep_angle(*options.aperture_angle, chosen, unusable);
    chosen.skipped = static_cast<int64_t>(unusable.size());

    const std::optional<radio_time> start = start_of(file.info);
    for (size_t n = 0; n < pulses.size(); ++n) {
        pulses[n].index = static_cast<int64_t>(n);
        pulses[n].time += start ? start->fraction : 0;
    }
    collection& whole = chosen.described.collection;
    whole.domain = file.info.domain;
    whole.samples = file.info.channels[channel].samples;
    whole.expected_pulses = static_cast<int64_t>(pulses.size());
    whole.geodetic_origin = file.origin;
    if (start)
        whole.epoch = start->seconds;
    return chosen;
}

} // namespace gr::sar::io::cphd

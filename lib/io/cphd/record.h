// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/vectors.h"
#include "io/cphd/metadata.h"

#include <boost/endian/conversion.hpp>

#include <limits>

namespace gr::sar::io::cphd {

//! Metres of range for each second of two-way delay.
constexpr double range_per_delay = speed_of_light / 2;

//! Interprets one vector's parameters. It owns neither of its arguments.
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
        // Some writers store it as a real number, like every other parameter.
        if (const auto at = d_at.has_signal;
            at && load<int64_t>(*at) != 1 && real(*at) != 1)
            return load<int64_t>(*at) == 0 ? "SIGNAL is 0" : "SIGNAL is not 1";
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

    double tx_time() const { return real(d_at.tx_time); }
    double period() const { return 1 / real(d_at.sample_step); } //!< Of FX samples
    double bandwidth() const { return real(d_at.band_high) - real(d_at.band_low); }

    //! The earliest and latest echoes' delays.
    std::array<double, 2> swath() const
    {
        return { real(d_at.earliest_echo), real(d_at.latest_echo) };
    }

    //! A profile is centred on its reference range, but a file's echoes need not be.
    double added_delay() const
    {
        if (d_file.info.domain != domain::frequency)
            return 0;
        const auto [earliest, latest] = swath();
        const bool is_swath = latest > earliest && is_moderate(latest - earliest);
        const bool fits = std::max(-earliest, latest) <= 0.48 * period();
        const bool overfills = latest - earliest > period() && earliest < 0 && latest > 0;
        return is_swath && !fits && !overfills ? (earliest + latest) / 2 : 0;
    }

    double troposphere() const { return small_term(d_at.troposphere, 1e-5); }

    //! By how much RcvTime - TxTime exceeds the SRP's delay in a vacuum, if that is
    //! known.
    std::optional<double> excess_delay() const
    {
        if (!d_at.rx_time)
            return {};
        return real(*d_at.rx_time) - tx_time() - reference_range() / range_per_delay;
    }

    //! What the range-rate terms do to the echo from a point.
    struct range_rate_error {
        double delay; //!< Of its envelope alone
        double turns; //!< The mean over the band of the phase that aFRR2 takes from it
    };

    range_rate_error range_rate_error_at(vec3 point) const
    {
        if (!d_at.tx_velocity || !d_at.rx_velocity)
            return {};
        const vec3 target = d_file.surface.frame().to_earth_centred(point);
        const auto faster_than_reference = [&](int64_t position, int64_t velocity) {
            const vec3 antenna = xyz(position);
            return dot(xyz(velocity),
                       unit(antenna - target) -
                           unit(antenna - xyz(d_at.reference_point)));
        };
        const double rate = (faster_than_reference(d_at.tx_position, *d_at.tx_velocity) +
                             faster_than_reference(d_at.rx_position, *d_at.rx_velocity)) /
                            2;
        if (!is_moderate(rate))
            return {};
        return { rate * small_term(d_at.range_rate_linear, 1e-3),
                 rate * small_term(d_at.range_rate_quadratic, 1e-9) *
                     std::pow(bandwidth(), 2) / 12 };
    }

    pulse to_pulse() const
    {
        const double stretch = doppler_stretch();
        const double per_unit =
            d_file.info.domain == domain::range ? range_per_delay / stretch : stretch;
        const local_frame& frame = d_file.surface.frame();
        pulse p;
        p.time = tx_time();
        p.tx = frame.from_earth_centred(xyz(d_at.tx_position));
        p.rx = frame.from_earth_centred(xyz(d_at.rx_position));
        p.boresight = frame.from_earth_centred(xyz(d_at.reference_point)) - p.tx;
        p.ref_range = reference_range() + range_per_delay * advance();
        p.first = per_unit * real(d_at.first_sample);
        p.step = per_unit * real(d_at.sample_step);
        p.band_low = stretch * real(d_at.band_low);
        p.band_high = stretch * real(d_at.band_high);
        p.carrier = (p.band_low + p.band_high) / 2;
        return p;
    }

    //! The delay that to_pulse() adds to the reference range, in its stretched terms.
    double advance() const { return added_delay() / doppler_stretch(); }

private:
    // No real value is near these bounds, and no product within them overflows.
    static bool is_moderate(double value) { return std::abs(value) < 1e18; }
    static bool is_positive(double value) { return value > 1e-18 && is_moderate(value); }

    bool is_position(int64_t offset) const { return is_positive(length(xyz(offset))); }

    //! 0 if it is missing, NaN or beyond the limit, as where it was never filled in.
    double small_term(std::optional<int64_t> offset, double limit) const
    {
        return offset && std::abs(real(*offset)) < limit ? real(*offset) : 0;
    }

    //! aFDOP stretches every delay, which is the same as raising every frequency.
    double doppler_stretch() const { return 1 + small_term(d_at.doppler_scale, 1e-2); }

    double reference_range() const
    {
        const vec3 reference = xyz(d_at.reference_point);
        return (length(xyz(d_at.tx_position) - reference) +
                length(xyz(d_at.rx_position) - reference)) /
               2;
    }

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

} // namespace gr::sar::io::cphd

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/api.h>
#include <gnuradio/sar/attributes.h>
#include <gnuradio/sar/geodesy.h>
#include <gnuradio/sar/names.h>
#include <gnuradio/sar/types.h>

#include <array>
#include <optional>
#include <vector>

namespace gr::sar {

//! What a pulse's samples run along: metres, hertz or seconds.
enum class domain { range, frequency, raw };

template <>
struct names<domain> {
    static constexpr auto what = "domain";
    static constexpr std::array list{ "range", "frequency", "raw" };
};

//! What holds for a whole aperture: the `sar_collection` tag.
struct collection {
    static constexpr int64_t max_samples = 1 << 24;

    int64_t id = 0; //!< A new id starts a new aperture
    sar::domain domain = domain::range;
    int64_t samples = 0;                    //!< In each pulse
    std::optional<int64_t> expected_pulses; //!< With indices 0 to expected_pulses - 1
    std::optional<int64_t> epoch;           //!< Unix time, in seconds, of pulse time 0
    //! 2 where a raw pulse is its echo and then a reference channel of equal length.
    int64_t channels = 1;
    std::optional<geodetic> geodetic_origin; //!< Of the point (0, 0, 0)
    sar::attributes attributes = {};
};

/*!
 * \brief Everything about one pulse but its samples: the `sar_pulse` tag.
 *
 * A target at P has the relative range dR = (|tx - P| + |rx - P|) / 2 - ref_range, and
 * the phase -4 pi f dR / c. Sample k is at first + k * step: a relative range in a range
 * profile, or the frequency f in frequency samples.
 */
struct pulse {
    int64_t index = 0; //!< Counts from 0 in an aperture; a gap means lost pulses
    double time = 0;   //!< Seconds since the collection's epoch
    vec3 tx;
    vec3 rx;
    vec3 boresight; //!< Where the transmit beam points; zero if unknown
    double ref_range = 0;
    double first = 0;
    double step = 0;
    double carrier = 0;  //!< The f in a range profile's phase, in hertz
    double band_low = 0; //!< Band edges in hertz; both 0 if unknown
    double band_high = 0;
    double weight = 1;

    bool has_band() const { return band_high > band_low; }
};

//! An aperture's description, for samples that come without one.
struct geometry {
    sar::collection collection;
    std::vector<pulse> pulses;
};

//! These throw std::invalid_argument, naming the field, on anything unusable.
SAR_API void validate(const collection& described);
SAR_API void validate(const pulse& described);
SAR_API void validate(const pulse& described, const complex* samples, size_t count);
SAR_API void validate(const geometry& described);

} // namespace gr::sar

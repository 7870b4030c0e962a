// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/backend.h>
#include <gnuradio/sar/pulse.h>

#include <memory>

namespace gr::sar {

//! A taper that trades resolution for lower sidelobes.
enum class window { none, taylor, hann, hamming, kaiser };

template <>
struct names<window> {
    static constexpr auto what = "window";
    static constexpr std::array list{ "none", "taylor", "hann", "hamming", "kaiser" };
};

struct range_options {
    sar::backend backend = backend::automatic;
    sar::window window = window::none; //!< Across each pulse's band
    sar::window aperture_window =
        window::none;             //!< Across the pulses, if their count is known
    double taylor_sidelobes = 35; //!< dB below the peak
    double kaiser_beta = 3;
    int phase_sign = -1; //!< Of a target's phase in the input, +-4 pi f dR / c
};

/*!
 * \brief Turns pulses into range profiles in which a unit target peaks at 1.
 *
 * Frequency samples become profiles with at least 1.25 bins a sample. These span the
 * unambiguous swath, centred on the reference range unless that would start before the
 * antenna. Range profiles keep their bins. Pulses are transformed in batches.
 */
class SAR_API range_compressor
{
public:
    //! Gets a profile's description and returns where to write its bins.
    using destination = std::function<complex*(const pulse&)>;

    static std::unique_ptr<range_compressor> make(const range_options& options);

    virtual ~range_compressor() = default;

    //! Starts an aperture and describes its profiles. The batch must be empty.
    virtual collection begin(const collection& input) = 0;

    //! Returns whether the batch has room for another.
    virtual bool add(const pulse& described, const complex* samples) = 0;

    virtual void flush(const destination& place_for) = 0;
    virtual sar::backend backend() const = 0;
};

} // namespace gr::sar

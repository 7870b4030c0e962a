// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/backend.h>
#include <gnuradio/sar/pulse.h>
#include <gnuradio/sar/waveform.h>

#include <memory>
#include <stdexcept>

namespace gr::sar {

//! A taper that trades resolution for lower sidelobes.
enum class window { none, taylor, hann, hamming, kaiser };

template <>
struct names<window> {
    static constexpr auto what = "window";
    static constexpr std::array list{ "none", "taylor", "hann", "hamming", "kaiser" };
};

//! How the echo that every pulse shares is learnt from the pulses themselves.
enum class background_estimate {
    none,
    running, //!< An exponential mean of the earlier pulses
    initial  //!< The mean of the aperture's first pulses
};

template <>
struct names<background_estimate> {
    static constexpr auto what = "background estimate";
    static constexpr std::array list{ "none", "running", "initial" };
};

struct range_options {
    sar::backend backend = backend::automatic;
    sar::window window = window::none; //!< Across each pulse's band
    //! Across the pulses, if their count is known.
    sar::window aperture_window = window::none;
    double taylor_sidelobes = 35; //!< dB below the peak
    double kaiser_beta = 3;
    int phase_sign = -1; //!< Of a target's phase in the input, +-4 pi f dR / c

    std::optional<sar::waveform> waveform; //!< Needed for raw pulses, and only for them

    std::vector<complex> background; //!< An input pulse of the empty scene
    sar::background_estimate background_estimate = background_estimate::none;
    int64_t background_pulses = 64; //!< How many the estimate spans

    double range_bias = 0; //!< Metres by which ranges read long, in place and in phase
    double loopback_delay = 0; //!< Seconds by which samples lag, which turns no phase
    std::vector<double> range_corrections; //!< Metres to add to ranges, by pulse index
    std::vector<double> phase_corrections; //!< Radians to add, by pulse index

    std::optional<double> min_range; //!< The gate, in metres past the reference range
    std::optional<double> max_range;
    double range_gain = 0; //!< Bins are scaled by their range in metres to this power

    int64_t presum = 1; //!< How many pulses are averaged into each profile

    int device = 0; //!< The GPU's number

    //! In a uniform medium, such as soil. Every range is then in metres of that medium,
    //! and a profile's carrier is the one that has the same wavelength in a vacuum.
    double propagation_speed = speed_of_light;

    //! Pulses of so many antenna pairs take turns, by their index. Each pair has its own
    //! background, and `background` holds a pulse of each.
    int64_t antenna_pairs = 1;
    std::vector<double> pair_phases{}; //!< Radians to add, one a pair
};

//! Throws std::invalid_argument, naming the option, on anything unusable.
SAR_API void validate(const range_options& options);

/*!
 * \brief Turns pulses into range profiles in which a unit target peaks at 1.
 *
 * Frequency samples become profiles with at least 1.25 bins per sample. These span the
 * unambiguous swath, centred on the reference range unless that would start before the
 * antenna. Range profiles keep their bins. Raw pulses become profiles with at least 1.25
 * bins a resolution cell and a reference range of 0. Pulses are transformed in batches.
 *
 * Each profile then loses its background, and is corrected, gated, scaled and presummed,
 * in that order. A presummed group that has lost a pulse is itself lost, so that the loss
 * still shows. The last group is always kept; a loss in it adds one to the final count.
 */
class SAR_API range_compressor
{
public:
    //! Gets a profile's description and returns where to write its bins.
    using destination = std::function<complex*(const pulse&)>;

    static std::unique_ptr<range_compressor> make(const range_options& options);

    virtual ~range_compressor() = default;

    //! Starts an aperture and returns profiles(). The batch must be empty.
    virtual collection begin(const collection& input) = 0;

    //! Describes the output. With raw input or a gate, `samples` is 0 until a pulse has
    //! been added.
    virtual collection profiles() const = 0;

    //! Takes from \p options the numbers that range_setters change. They must be valid,
    //! and the batch empty.
    virtual void retune(const range_options& /*options*/)
    {
        throw std::logic_error("this compressor's options cannot change");
    }

    //! Returns whether the batch has room for another.
    virtual bool add(const pulse& described, const complex* samples) = 0;

    //! How many pulses are in the batch. flush() gives at most so many profiles.
    virtual size_t waiting() const = 0;

    virtual void flush(const destination& place_for) = 0;

    //! Flushes, and gives any part of a presummed group. Takes the aperture's pulse count
    //! and returns that of its profiles, where they are known.
    virtual std::optional<int64_t> end(std::optional<int64_t> pulse_count,
                                       const destination& place_for) = 0;

    virtual sar::backend backend() const = 0;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/api.h>
#include <gnuradio/sar/names.h>
#include <gnuradio/sar/types.h>
#include <gnuradio/sar/waveform.h>

#include <array>
#include <optional>
#include <vector>

namespace gr::sar {

//! How the start of a pulse is found.
enum class pulse_boundary {
    pri,         //!< By the radio's clock: one every `pri`
    count,       //!< The stream holds only pulses, end to end
    sync,        //!< At the edges of a square wave on another channel
    direct_path, //!< Where the transmitter's own signal arrives
    pdu,         //!< Each message is a pulse
};

template <>
struct names<pulse_boundary> {
    static constexpr auto what = "method";
    static constexpr std::array list{ "pri", "count", "sync", "direct_path", "pdu" };
};

enum class sync_edge { rising, falling };

template <>
struct names<sync_edge> {
    static constexpr auto what = "edge";
    static constexpr std::array list{ "rising", "falling" };
};

//! Times are in seconds. Counts and rates are those of one channel.
struct pulse_framing {
    pulse_boundary method = pulse_boundary::pri;
    std::optional<int64_t> samples;    //!< Kept from each pulse; a PDU knows its own
    std::optional<double> sample_rate; //!< In hertz, where no rx_rate tag gives it

    //! From one pulse to the next. `count` and `pdu` use it only to time their pulses,
    //! which are otherwise taken to be back to back.
    std::optional<double> pri;

    //! From a pulse's start to its first kept sample. `count` and `pdu` keep every
    //! sample, so there it says when the radar began to sample.
    double delay = 0;

    int channels = 1;                     //!< Interleaved in the input: a0 b0 a1 b1 ...
    std::optional<int> echo_channel;      //!< The first with no other use, if not given
    std::optional<int> reference_channel; //!< Goes into each pulse after the echo

    //! `pri`: the rx_time at which some pulse starts, if not that of the first sample.
    std::optional<double> start_time;

    //! `count` and `pdu`: the time of every pulse, passed on as it is.
    std::optional<std::vector<double>> pulse_times;

    std::optional<int> sync_channel;    //!< `sync`: found by its shape, if not given
    sync_edge edge = sync_edge::rising; //!< `sync`: the edge that starts a chirp
    //! `sync`: the mean of the chirps of rail stop n is one pulse, of index and time n.
    bool average_stops = false;
    //! `sync`: the shortest pause between stops; 1.5 periods of the sync if not given.
    std::optional<double> silence;

    //! `direct_path`: the transmitted samples. Without them it locks to a leading edge.
    std::vector<complex> replica;

    std::optional<double> frequency; //!< In hertz, until an rx_freq tag gives another

    //! `direct_path`: a pulsed waveform, in place of a replica. Each pulse is then also
    //! turned so that its direct path has phase 0, unless it has a reference channel.
    std::optional<sar::waveform> waveform{};

    //! `pri`, `count` and `pdu`: in place of `echo_channel`, each of these receivers
    //! gives a pulse of every transmission, in this order and with consecutive indices.
    std::vector<int> echo_channels{};
    //! The same methods: transmitters take turns, from the first pulse on. This says of
    //! each whether its pulses are kept. The indices leave no gap for the others.
    std::vector<bool> kept_transmitters{};

    //! `count` and `pdu`: pulses come in bursts of so many, `pri` apart, as the chirps of
    //! a TI radar's frame do. A burst starts every `burst_period`.
    std::optional<int64_t> burst_pulses{};
    std::optional<double> burst_period{};
};

//! Throws std::invalid_argument, naming the option, on anything unusable.
SAR_API void validate(const pulse_framing& options);

} // namespace gr::sar

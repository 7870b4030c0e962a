// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gr::sar {

//! A number in a packet's header.
struct packet_field {
    int64_t offset = 0; //!< Bytes from the packet's start
    //! `u8`, `i8`, or `u`, `i` or `f` with its bits and byte order, as in `u32_be`.
    std::string type;
};

//! A raw file's samples come in packets of one size, each with a header.
struct packet_layout {
    int64_t bytes = 0; //!< Of a whole packet
    int64_t header_bytes = 0;
    int64_t trailer_bytes = 0;
    //! So many packets hold a pulse of `chirp_samples`, and the last may be padded.
    //! Without it they are full, and pay no heed to pulses.
    std::optional<int64_t> per_pulse{};
    std::optional<packet_field> count{}; //!< Of its samples, which is checked
    //! Its place in its pulse, from 0. Zeros stand in for a packet that this shows lost.
    std::optional<packet_field> index{};
    std::optional<packet_field> time{}; //!< Becomes `rx_time`. An integer may wrap round
    double time_unit = 1;               //!< In seconds
};

//! What a file of samples does not say about itself. Where it does, these must agree.
struct capture_options {
    //! A SigMF datatype such as `ci16_le`, or `dca1000_2lane`, `dca1000_4lane` or
    //! `dca1000`, which takes two lanes and warns of that if there are several channels.
    //! Raw files need it. `sigmf` and `wav` stand in for a file's ending.
    std::optional<std::string> format;
    std::optional<double> sample_rate; //!< Of one channel, in hertz
    std::optional<int> channels;       //!< 1 if nothing says otherwise
    std::optional<double> frequency;   //!< The radio's centre frequency, in hertz
    int64_t header_bytes = 0;          //!< To skip at the start of each raw file
    //! Of one channel. Two lanes of a DCA1000 store a chirp of each channel in turn.
    std::optional<int64_t> chirp_samples{};
    std::optional<packet_layout> packets{};
};

//! How to record samples.
struct recording_options {
    int channels = 1;
    std::optional<double> sample_rate; //!< Of one channel, in hertz; rx_rate overrides it
    std::optional<double> frequency;   //!< In hertz; rx_freq overrides it
    std::string format = "cf32_le";    //!< Any SigMF datatype
};

} // namespace gr::sar

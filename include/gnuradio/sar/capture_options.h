// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gr::sar {

//! What a file of samples does not say about itself. Where it does, these must agree.
struct capture_options {
    //! A SigMF datatype such as `ci16_le`, or `dca1000_2lane`, `dca1000_4lane` or
    //! `dca1000`, which takes two lanes and warns of that if there are several channels.
    //! Raw files need it. `sigmf` and `wav` stand in for a file's ending.
    std::optional<std::string> format;
    std::optional<double> sample_rate; //!< Of one channel, in hertz
    std::optional<int> channels;       //!< 1 if nothing says otherwise
    std::optional<double> frequency;   //!< The radio's centre frequency, in hertz
    int64_t header_bytes = 0;          //!< To skip at the start of a raw file
    //! Of one channel. Two lanes of a DCA1000 store a chirp of each channel in turn.
    std::optional<int64_t> chirp_samples{};
};

//! How to record samples.
struct recording_options {
    int channels = 1;
    std::optional<double> sample_rate; //!< Of one channel, in hertz; rx_rate overrides it
    std::optional<double> frequency;   //!< In hertz; rx_freq overrides it
    std::string format = "cf32_le";    //!< Any SigMF datatype
};

} // namespace gr::sar

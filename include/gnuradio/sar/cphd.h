// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace gr::sar {

//! What to do with the delay TDTropoSRP, which the standard says is out of the samples.
enum class troposphere {
    automatic, //!< Remove it where there is reason to think that it was left in
    remove,
    keep, //!< Take the samples as they are
};

template <>
struct names<troposphere> {
    static constexpr auto what = "troposphere choice";
    static constexpr std::array list{ "auto", "remove", "keep" };
};

//! How much to apply of what a file says of its beam.
enum class cphd_illumination {
    full,  //!< Each pixel gets its own dwell, and the antenna pattern is undone
    dwell, //!< Only the first
    none,  //!< Every vector goes into every pixel
};

template <>
struct names<cphd_illumination> {
    static constexpr auto what = "illumination";
    static constexpr std::array list{ "full", "dwell", "none" };
};

//! Which of a CPHD file's vectors to read, and how. The choices apply in this order.
struct cphd_options {
    std::string channel; //!< Its identifier, or empty for the file's reference channel
    std::optional<int> phase_sign; //!< -1 or +1, in place of the file's SGN

    int64_t first_vector = 0;          //!< Vectors count from 0, unusable ones included
    std::optional<int64_t> end_vector; //!< The first that is not read
    int64_t stride = 1;
    //! Keeps so many degrees of azimuth about the middle, as seen from the origin.
    std::optional<double> aperture_angle;

    sar::troposphere troposphere = troposphere::automatic;

    //! Where the range-rate terms are to be exact, in the local frame or as a latitude
    //! and longitude. By default it is the image area's middle, or an SRP that moves.
    std::optional<vec3> center = std::nullopt;
    std::optional<std::array<double, 2>> center_llh = std::nullopt;

    cphd_illumination illumination = cphd_illumination::full;
};

struct cphd_channel {
    std::string id;
    std::string polarization; //!< Sent and then received, as in "VH"; empty if not stated
    int64_t vectors = 0;
    int64_t samples = 0; //!< In each vector

    //! The corners of the area that the channel is meant to image, in the local frame.
    std::array<vec3, 4> image_area;
    std::array<geodetic, 4> footprint{}; //!< The same corners
};

//! What a CPHD file says of itself. Text that is not printable ASCII becomes '?'.
struct cphd_info {
    std::string version;
    std::string collector;
    std::string mode;          //!< SPOTLIGHT, STRIPMAP, or whatever else the file says
    std::string start_time;    //!< As it is written
    std::string sample_format; //!< CI2, CI4 or CF8
    sar::domain domain = domain::frequency; //!< FX is frequency, and TOA is range
    int phase_sign = -1;                    //!< The file's SGN, whatever overrides it
    std::string reference_channel;
    std::vector<cphd_channel> channels;
};

} // namespace gr::sar

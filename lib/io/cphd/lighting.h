// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// From a channel's Dwell and Antenna blocks to the attributes of core/illumination.h.

#include "core/illumination.h"
#include "io/cphd/scene.h"

namespace gr::sar::io::cphd {

struct metadata;
struct chosen_vectors;

//! An antenna as the file has it. Its polynomials of time count from the collection's
//! start.
struct stated_antenna {
    std::array<polynomial_2d, 3> x_axis; //!< Earth-centred
    std::array<polynomial_2d, 3> y_axis;
    std::array<polynomial_2d, 2> steering;
    polynomial_2d array;
    polynomial_2d element;
};

//! An image can do without either part, so one that is unusable is only warned of.
struct stated_lighting {
    stated_lighting() = default;
    //! \p channel is the channel's Parameters.
    stated_lighting(const element& root, const element& channel);

    std::optional<dwell_model> dwell; //!< With only its centre and duration
    std::optional<std::array<stated_antenna, 2>> antennas; //!< Transmit, then receive
    std::string antenna_fault;
};

//! Adds to the chosen vectors' attributes, and returns any warnings. \p times is from the
//! channel's first TxTime to its last.
std::vector<std::string> record_lighting(const metadata& file,
                                         interval times,
                                         cphd_illumination wanted,
                                         chosen_vectors& chosen);

} // namespace gr::sar::io::cphd

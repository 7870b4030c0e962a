// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What a pulse gives each probe, and the planner's inner loops over that.

#include "core/factorized/probes.h"

namespace gr::sar::bp::factorized {

//! The parts are apart, because the weights that blend them are real.
struct alignas(64) phasors {
    //! The error is checked at every probe, but only these take part in the fit.
    static constexpr int fitted = 3 * probes / 4;

    float re[probes];
    float im[probes];
};

//! What is left of a pulse's phasors after a unit vector is taken out.
struct remainder {
    float share; //!< That was taken out
    float size;  //!< The sum of squares that is left at the fitted probes
};

// These run on the widest SIMD that this CPU has.

std::vector<phasors> find_phasors(const probe_set& placed,
                                  const pulse_block& block,
                                  const std::vector<int>& members);

//! \p left has an item for each of \p rows.
void take_out(const phasors& unit, std::vector<phasors>& rows, remainder* left);

} // namespace gr::sar::bp::factorized

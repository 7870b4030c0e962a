// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Which leaves a run of pulses reaches. The edge of a beam or a swath is a step, which no
// filter passes, so a leaf that one crosses takes those pulses as they came.

#include "core/factorized/patches.h"

namespace gr::sar::bp::factorized {

enum class cover : uint8_t { none, part, whole };

struct pulse_run {
    int first;
    int end;
};

//! For each patch of a level. A whole one is \p margin metres inside every swath.
std::vector<cover> find_coverage(const pyramid& image,
                                 int leaf_level,
                                 const pulse_block& block,
                                 pulse_run pulses,
                                 double margin);

} // namespace gr::sar::bp::factorized

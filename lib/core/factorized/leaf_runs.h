// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/factorized/coverage.h"
#include "core/factorized/planner.h"

namespace gr::sar::bp::factorized {

//! Pulses that a zone's leaves take in one way: a group of the last stage, if any.
struct surveyed_run {
    pulse_run pulses;
    coverage leaves;
};

//! A block's runs of pulses, and which leaves each of them reaches.
class leaf_runs
{
public:
    //! \p conversion_taps is the length of the first filter.
    leaf_runs(const problem& given,
              const std::vector<stage>& stages,
              int conversion_taps);

    int leaf_level() const { return d_leaf_level; }

    //! Zones are the last stage's.
    int zone_of(int leaf) const
    {
        return d_image.holder(d_leaf_level, leaf, d_zone_level);
    }
    const std::vector<surveyed_run>& in_zone(int zone) const { return d_runs[zone]; }

    //! Whether every run reaches the whole of every leaf.
    bool is_all_whole() const { return d_is_all_whole; }

    //! Whether any leaf of a patch takes this pulse in a reduced row.
    bool is_wanted(int level, int index, int pulse) const;

private:
    void survey(const problem& given, double margin);

    const pyramid& d_image;
    int d_leaf_level;
    int d_zone_level;
    std::vector<std::vector<surveyed_run>> d_runs;
    bool d_is_all_whole = false;
};

} // namespace gr::sar::bp::factorized

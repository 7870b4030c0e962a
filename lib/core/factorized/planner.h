// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Chooses the sizes of patch that a block's rows pass through, and their groups.

#include "core/factorized/rows.h"
#include "core/factorized/skeleton.h"

namespace gr::sar::bp::factorized {

//! Consecutive rows that are reduced together. It holds whole groups of the stage before.
struct group {
    int first_pulse;
    int end_pulse;
    int first_input;
    int inputs;
    int first_output;
    skeleton reduced;

    int outputs() const { return static_cast<int>(reduced.kept.size()); }
};

struct stage {
    int level;
    int bins; //!< Of each row that it makes
    std::vector<group> groups;

    int rows() const { return groups.back().first_output + groups.back().outputs(); }
};

//! What a plan is made for.
struct problem {
    const pyramid& image;
    const pulse_block& block;
    range_bounds bounds;
    row_format format;
    interval band; //!< In turns a metre
    double error;  //!< The mean square that the stages together may add
    int threads;

    //! How far in range from a leaf's centre the kernels may ask for bins.
    double leaf_reach(int level) const;
};

struct factorization_plan {
    int bins = 0;              //!< Of the whole image's rows
    std::vector<stage> stages; //!< None where the direct kernel is cheaper
    //! Of all that is factorized, in the time that a kernel takes for a pixel and a
    //! pulse.
    double cost = 0;
};

class planner
{
public:
    factorization_plan plan(const problem& given);

    //! Whether the last plan was held back by a rough track.
    bool found_it_rough() const { return d_roughness > 1.3; }

private:
    //! The rows that the track has needed, over what a smooth one would. It decides only
    //! speed: find_skeleton() measures the error of every group.
    double d_roughness = 1;
};

} // namespace gr::sar::bp::factorized

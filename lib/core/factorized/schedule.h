// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A plan spelt out as jobs, in steps that bound the memory in use. Back ends only run it.

#include "core/factorized/planner.h"

namespace gr::sar::bp::factorized {

//! A patch that the kernels finish.
struct leaf {
    int top;
    int left;
    int first_stretch;
    int end_stretch;
};

//! Jobs that may run at once: the reductions of one stage, or leaves. Each stage has one
//! buffer of rows, which its next step overwrites.
struct step {
    enum kind { reduced_rows, reduced_leaves, direct_leaves };

    kind jobs;
    int stage; //!< Whose buffer the jobs read

    std::vector<reduction> reductions{};
    int max_outputs = 0;

    std::vector<leaf> leaves{};
    std::vector<stretch> stretches{};
    int slots = 0;              //!< The staged pulses that they make
    size_t profile_samples = 0; //!< Of those
    double pulse_pairs = 0;     //!< Of a pixel and a pulse
    double row_pairs = 0;       //!< Of a pixel and a reduced row
};

struct schedule {
    conversion converted{}; //!< The first job of all, if there are any reductions
    std::vector<stage_shape> stages;
    leaf_shape leaf_format{};
    int leaf_side = 0;
    std::shared_ptr<const lit_cells> lit; //!< The block's

    std::vector<int> row_pulses;
    std::vector<float> weights;
    std::vector<step> steps;

    //! The maximum samples of the image's rows, each stage's, and the leaves' profiles.
    std::vector<size_t> samples;
    int slots = 0; //!< The maximum staged pulses in a step

    pulse_block representative_block; //!< A few pulses, sampled as the leaves' rows are

    // Pairs of a pixel and a pulse or row.
    double factorized_pairs = 0;
    double reduced_pairs = 0; //!< What those became
    double direct_pairs = 0;

    bool has_reductions() const { return factorized_pairs > 0; }

    //! Pulses to choose the kernels' tiling of some leaves by.
    const pulse_block& block_for_tiling(const step& each, const pulse_block& block) const
    {
        return each.jobs == step::direct_leaves ? block : representative_block;
    }

    //! Calls \p each with the numbers of a leaf's tiles of this side.
    template <class Each>
    void for_each_tile(const scene_view& scene, const leaf& at, int side, Each each) const
    {
        for (int row = at.top; row < std::min(at.top + leaf_side, scene.rows);
             row += side)
            for (int col = at.left; col < std::min(at.left + leaf_side, scene.cols);
                 col += side)
                if (!lit || lit->lights(row, col))
                    each(row / side * scene.tiles_across(side) + col / side);
    }
};

//! \p conversion_taps is the length of the first filter. A step makes at most
//! \p step_samples, unless a single patch has more. \p previous lends its memory, as
//! fresh memory costs more than filling it does.
schedule make_schedule(const problem& given,
                       const factorization_plan& plan,
                       int conversion_taps,
                       size_t step_samples,
                       schedule previous);

} // namespace gr::sar::bp::factorized

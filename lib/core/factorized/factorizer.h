// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Factorized backprojection. A small patch of the image needs few pulses, so each block
// is moved to ever smaller patches and blended into fewer rows at each, and the direct
// method's kernels finish. docs/factorized.md has the whole account.

#include "core/factorized/schedule.h"
#include "core/factorized/spectrum.h"

namespace gr::sar::bp::factorized {

//! \p wanted, with the method left open or factorized only where the grid, the back end
//! and the other options allow it.
backprojection_options
settled(const grid& pixels, backprojection_options wanted, const warning_handler& warn);

//! \p wanted with the settings that factorizing to its error goal needs.
backprojection_options tuned(backprojection_options wanted);

struct filter_set {
    shifter converter;
    shifter mover;
    oversampler refiner;
};

//! What the CPU and CUDA back ends share: all the decisions, and the account of them.
class factorizer
{
public:
    factorizer(const scene_view& scene,
               const backprojection_options& options,
               warning_handler warn);

    void move_to(const scene_view& scene)
    {
        d_image = pyramid(scene, d_prices.min_leaf_side);
    }

    //! For a new sum, which then does not depend on those before it.
    void restart();

    //! Takes the sum's energy, and warns if the image is too dark for its goal.
    void audit(double energy);

    //! Whether its plan for a block is clearly faster than the direct method's
    //! defaults, and no less accurate. It needs no samples.
    bool beats_direct(const pulse_block& block, int threads) const;

    //! If a block cannot gain, counts it as direct and returns the interpolation that
    //! keeps the goal, which is no worse than \p wanted. It needs no samples.
    std::optional<interpolation> fallback_interpolation(const pulse_block& block,
                                                        interpolation wanted);

    sar::factorization statistics() const;

protected:
    //! The schedule lasts until the next call.
    const schedule&
    prepare(const pulse_block& block, const sample_fetcher& fetch, size_t step_samples);

    //! Whether the goal leaves room for a GPU's tensor cores and packed windows.
    bool may_round() const { return d_may_round; }

    const filter_set& filters() const { return d_filters; }
    const scene_view& scene() const { return d_image.scene(); }
    int threads() const { return d_threads; }

    //! The maximum phase error, in radians, that the kernels may give a reduced row.
    double leaf_tolerance() const;

private:
    std::optional<pyramid> lit_part(const pulse_block& block) const;
    problem pose(const pyramid& image, const pulse_block& block, double occupancy) const;
    void design_converter(double occupancy);
    void count_direct(double pairs, const char* fallback_reason);

    const prices& d_prices;
    pyramid d_image;
    double d_goal;
    bool d_may_round;
    int d_threads;
    bool d_counts_planning; //!< Not where the user has said what size is worth it
    warning_handler d_warn;
    spectrum_meter d_meter;
    planner d_planner;
    schedule d_schedule;
    filter_set d_filters;
    double d_converter_occupancy = 0;

    double d_factorized_pairs = 0;
    double d_reduced_pairs = 0;
    double d_direct_pairs = 0;
    bool d_warned_direct;

    double d_min_energy = 0; //!< That the image needs for the goal to hold
    double d_shortfall = 0;
    bool d_warned_dark = false;
};

} // namespace gr::sar::bp::factorized

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/focus/survey.h"

namespace gr::sar::focusing {

/*!
 * \brief Estimates each waiting pulse's range error, by making the image sharp.
 *
 * The phase that maximises the sum of |pixel|^4 over the brightest pixels gives the error
 * finely, and the profile's match with those pixels says how many wavelengths it holds.
 */
class range_estimator
{
public:
    //! Returns whether the image is truly sharper, and otherwise leaves the corrections
    //! as they were. The survey is up to date before, and afterwards if it is sharper. If
    //! it \p is_start for a finer estimate, it stops as soon as it is proven, and goes by
    //! phase alone, so that the corrections have no jumps.
    bool focus(aperture& pulses, survey& image, bool is_start);

    //! One round with no proof, for a stream whose settled pulses show real points.
    void follow(aperture& pulses, survey& image);

private:
    struct residuals {
        std::vector<double> phase; //!< Radians to add
        std::vector<double> range; //!< Metres to add, roughly; NaN if unknown
    };

    residuals measure(aperture& pulses, survey& image, strips which, bool is_start);
    static void apply(const residuals& found, aperture& pulses, const survey& image);

    work_array<size_t> d_numbers;
    work_array<sample> d_turns;
    work_array<sample> d_pulls;
    work_array<sample> d_partial_sums;
    work_array<sample> d_pixels;
    work_array<sample> d_matches;
};

} // namespace gr::sar::focusing

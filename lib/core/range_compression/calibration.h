// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/range_compression.h>

namespace gr::sar {

//! Corrects, gates and scales a profile as it is copied out. A range correction moves a
//! profile's description and turns its phase, so nothing is interpolated.
class calibration
{
public:
    //! \p options must outlive this.
    explicit calibration(const range_options& options);

    bool gates() const { return d_options.min_range || d_options.max_range; }

    //! Fits the gate to an aperture's first profile, and returns how many bins it keeps.
    int begin(const pulse& first_profile, int bins);

    void apply(pulse profile,
               const complex* bins,
               const range_compressor::destination& place_for);

private:
    //! Returns the factor that corrects the phase.
    complex correct(pulse& profile) const;
    void apply_gain(const pulse& profile, complex* bins);

    const range_options& d_options;
    int d_bins = 0;
    int d_kept = 0;
    std::vector<float> d_gain;
    std::pair<double, double> d_gain_axis; //!< Its first range and step
};

} // namespace gr::sar

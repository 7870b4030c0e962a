// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/lanes.h"
#include "core/taper.h"

namespace gr::sar {

//! The samples of a spectrum that lie in a pulse's band.
struct band {
    int first = 0;
    int count;

    band(const pulse& described, double first_frequency, double step, int samples);

    //! In the transform of \p length of a profile's bins, from its lowest frequency.
    static band of_profile(const pulse& profile, int length);
};

//! The range window, fitted to each pulse's band.
class band_window
{
public:
    explicit band_window(const range_options& options) : d_taper(options.window, options)
    {
    }

    bool is_flat() const { return d_taper.is_flat(); }

    //! The window over \p count samples, scaled to sum to 1.
    std::vector<float> weights(int count) const;

    //! A weight for each place in a transform of \p length. They are 0 outside the band,
    //! and within it their mean is \p gain.
    std::vector<sample> response(band used, int length, float gain) const;

private:
    taper d_taper;
};

} // namespace gr::sar

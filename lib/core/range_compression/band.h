// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/range_compression/taper.h"

#include <map>

namespace gr::sar {

//! The samples of a spectrum that lie in a pulse's band.
struct band {
    int first = 0;
    int count;

    band(const pulse& described, double first_frequency, double step, int samples);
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
    const std::vector<float>& weights(int count);

    //! A weight for each place in the transform of \p length of a profile's bins. They
    //! are 0 outside the band, and within it their mean is \p gain.
    const std::vector<float>& response(const pulse& profile, int length, float gain);

private:
    taper d_taper;
    //! By count. Where frequencies vary by pulse, that flickers between a few values, and
    //! a window costs far more than the transform.
    std::map<int, std::vector<float>> d_weights;
    std::vector<float> d_response;
};

} // namespace gr::sar

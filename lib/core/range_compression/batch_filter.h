// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/fft/batch_fft.h"
#include "core/portable.h"

#include <vector>

namespace gr::sar {

struct filter_shape {
    int samples;        //!< In each channel of an input row
    int channels;       //!< With 2, the second is a reference
    int forward_length; //!< To which the input is padded
    int inverse_length; //!< Another length resamples
    int shift;          //!< The harmonic that is moved to frequency 0
    int bins;           //!< How many of the results are kept

    //! The place in the forward transform that feeds \p place in the inverse.
    SAR_PORTABLE int source_of(int place) const
    {
        return floor_mod(harmonic(place, inverse_length) + shift, forward_length);
    }
};

//! Transforms rows, multiplies them by one response and by the conjugate of any
//! reference's transform, and transforms them back, all unscaled.
class batch_filter
{
public:
    virtual ~batch_filter() = default;

    virtual complex* input(int row, int channel) = 0;

    //! Starts on the first \p rows rows. Each result depends on its own row alone.
    virtual void start(int rows) = 0;

    //! Waits for the results if need be.
    virtual complex* output(int row) = 0;
};

// `response` has a value for each place in the inverse transform.
std::unique_ptr<batch_filter> make_host_filter(backend resolved,
                                               const filter_shape& shape,
                                               const std::vector<complex>& response,
                                               int rows);
std::unique_ptr<batch_filter> make_cuda_filter(const filter_shape& shape,
                                               const std::vector<complex>& response,
                                               int rows);

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/range_compression/steps.h"

namespace gr::sar {

//! Transforms rows, multiplies each by a response and by the conjugate transform of any
//! reference over its energy, and transforms them back, all unscaled.
class batch_filter
{
public:
    batch_filter(work_queue& queue, const filter_shape& shape, int rows)
        : d_queue(queue),
          d_shape(shape),
          d_forward(batch_fft::make(queue, shape.forward_length, rows * shape.channels)),
          d_inverse(batch_fft::make(queue, shape.inverse_length, rows))
    {
    }

    const filter_shape& shape() const { return d_shape; }

    //! Each row has its response, with a value for each place in the inverse transform.
    //! Each result depends on its own row alone.
    sample_rows
    run(sample_rows samples, const std::vector<const sample*>& responses, int* faults)
    {
        const auto rows = static_cast<int>(responses.size());
        const sample_rows spectra = rows_of(*d_forward, d_shape.forward_length);
        const sample_rows results = rows_of(*d_inverse, d_shape.inverse_length);
        d_queue.run(rows, pad_step{ d_shape, samples, spectra, faults });
        d_forward->run(rows * d_shape.channels, batch_fft::forward);
        d_queue.run(
            rows,
            response_step{
                d_shape, spectra, d_responses.upload(d_queue, responses), results });
        d_inverse->run(rows, batch_fft::inverse);
        return results;
    }

private:
    static sample_rows rows_of(batch_fft& fft, size_t length)
    {
        return { as_samples(fft.data()), length };
    }

    work_queue& d_queue;
    filter_shape d_shape;
    std::unique_ptr<batch_fft> d_forward;
    std::unique_ptr<batch_fft> d_inverse;
    work_array<const sample*> d_responses;
};

} // namespace gr::sar

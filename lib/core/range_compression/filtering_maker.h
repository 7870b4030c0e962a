// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/portable.h"
#include "core/range_compression/batch_filter.h"
#include "core/range_compression/profile_maker.h"

#include <array>

namespace gr::sar {

//! A profile_maker that puts every pulse through one filter. The batch is in two halves,
//! so that a GPU works on one while the host fills or empties the other.
class filtering_maker : public profile_maker
{
public:
    int bins() const final { return d_shape.bins; }
    int rows() const final { return 2 * d_half; }

    void transform(int rows) final
    {
        if (rows % d_half != 0)
            half_of(rows).start(rows % d_half);
    }

    complex* profile(int row, const pulse& /*described*/) override
    {
        return half_of(row).output(row % d_half);
    }

protected:
    filtering_maker(backend resolved,
                    const filter_shape& shape,
                    const std::vector<complex>& response)
        : d_shape(shape),
          d_half(divide_up(rows_a_batch(shape.forward_length), 2)),
          d_halves{ make_half(resolved, response), make_half(resolved, response) }
    {
    }

    const filter_shape& shape() const { return d_shape; }

    complex* input(int row, int channel)
    {
        return half_of(row).input(row % d_half, channel);
    }

    //! To be called once a row's input is in place.
    void loaded(int row)
    {
        if ((row + 1) % d_half == 0)
            half_of(row).start(d_half);
    }

private:
    std::unique_ptr<batch_filter> make_half(backend resolved,
                                            const std::vector<complex>& response) const
    {
#ifdef SAR_WITH_CUDA
        if (resolved == backend::cuda)
            return make_cuda_filter(d_shape, response, d_half);
#endif
        return make_host_filter(resolved, d_shape, response, d_half);
    }

    batch_filter& half_of(int row) { return *d_halves[row / d_half]; }

    filter_shape d_shape;
    int d_half;
    std::array<std::unique_ptr<batch_filter>, 2> d_halves;
};

//! The shortest transform that samples a band of \p harmonics finely enough.
inline int length_for_band(double harmonics)
{
    return fast_length(
        static_cast<int64_t>(std::ceil(least_oversampling * harmonics - 1e-6)));
}

//! How many bins cover \p samples of the input.
inline int bins_over(int64_t samples, const filter_shape& shape)
{
    return static_cast<int>(
        divide_up<int64_t>(samples * shape.inverse_length, shape.forward_length));
}

//! The spacing of the bins, given that of the input.
inline double bin_step(double sample_step, const filter_shape& shape)
{
    return sample_step * shape.forward_length / shape.inverse_length;
}

} // namespace gr::sar

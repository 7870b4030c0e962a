// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/cuda_image.h"
#include "core/factorized/cuda_kernels.h"
#include "core/factorized/factorizer.h"
#include "core/gpu/parcel.h"

namespace gr::sar::bp::factorized {

//! Queues each block's schedule on the GPU, and so plans the next while that one runs.
class cuda_factorizer : public factorizer
{
public:
    using factorizer::factorizer;

    //! \p pulses and \p samples are on the device once it has passed \p filled.
    void add(const pulse_block& block,
             const staged_pulse* pulses,
             const float2* samples,
             const gpu::event& filled,
             cuda_image& image);

private:
    //! The tiles of a step's leaves.
    struct listed_tiles {
        tiling cut{};
        std::vector<tile_task> tasks;
    };

    void list_tiles(const schedule& jobs,
                    const step& each,
                    const tiling& cut,
                    listed_tiles& list) const;
    void reserve(const schedule& jobs);

    std::array<gpu::parcel, 2> d_parcels;
    int d_next_parcel = 0;
    std::vector<gpu::buffer<float2>> d_rows; //!< The whole image's, and each stage's
    gpu::buffer<float2> d_profiles;
    gpu::buffer<staged_pulse> d_members;
    std::vector<listed_tiles> d_tiles; //!< Of each step
    gpu::stream d_fetches{ gpu::priority::urgent };
};

} // namespace gr::sar::bp::factorized

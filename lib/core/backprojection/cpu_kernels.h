// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/plan.h"

namespace gr::sar::bp {

//! One block of pulses, ready for the CPU's kernels.
struct cpu_work {
    scene_view scene;
    tiling cut;
    const pulse_block* block;
    const complex* profiles;
    complex* image;
    bool cubic;
    bool tiled; //!< Whether the tiled kernel may be used

    tile tile_at(int index) const
    {
        return tile::at(scene, cut, index, block->typical());
    }
};

//! How many pulses a tile gave to each kernel.
struct routed {
    int tiled = 0;
    int per_pixel = 0;
};

//! Precisions `auto` and `mixed`, on the widest SIMD that this CPU has.
routed add_tile_simd(const cpu_work& work, int tile_index);

//! The other precisions, a pixel at a time.
void add_tile_scalar(const cpu_work& work, int tile_index, precision chosen);

//! Fills \p bins fine bins. \p coarse is the first sample that the filter reads.
void oversample_simd(const oversampler& filter,
                     const parts<float>* coarse,
                     int bins,
                     parts<float>* fine);

} // namespace gr::sar::bp

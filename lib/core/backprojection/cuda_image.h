// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/cuda_kernels.h"
#include "core/backprojection/plan.h"
#include "core/gpu/runtime.h"
#include "core/work_queue.h"

namespace gr::sar::bp {

//! An image's sum on the GPU, to which blocks that are already there can be added.
class cuda_image
{
public:
    //! Device memory if the image fits in it, or else pinned host memory.
    static gpu::place place_for(const grid& pixels,
                                const backprojection_options& options);

    cuda_image(const scene& surface,
               const backprojection_options& options,
               gpu::place where,
               work_queue& queue);

    //! Puts any heights or points on the device. The shape must not change.
    void set_scene(const scene& surface);

    //! Tiles that each have their own among the pulses, or that have all of them.
    struct task_list {
        tiling cut;
        const tile_task* tasks; //!< On the device
        int count;
        int max_pulses;              //!< That any of them has
        const int* chosen = nullptr; //!< With no tasks: on the device, or null for all
        bool packed = false; //!< With tasks: a quadratic may stand in for the cubic
    };

    //! Queues a block, block_pulses at a time. Its pulses, samples and filter weights are
    //! on the device. With no \p lit tiles it goes to the whole image.
    void add(const pulse_block& block,
             const staged_pulse* pulses,
             const float2* samples,
             const float* weights,
             const std::optional<task_list>& lit);

    tiling tiling_for(const pulse_block& block) const;

    //! Whether so many pixels make a large tile for every multiprocessor.
    bool is_saturated_by(double pixels) const
    {
        return pixels * d_layers >= d_processors * max_tile_side * max_tile_side;
    }

    //! Queues listed tiles. Their pulses and oversampled profiles came from \p block.
    void add(const pulse_block& block,
             const task_list& listed,
             const staged_pulse* pulses,
             const float2* profiles);

    //! Where the sum is, once what is queued has been done.
    complex* merged();

    //! These wait for what is queued.
    void assign(const complex* pixels);
    double tiled_share();

    const gpu::stream& stream() const { return d_stream; }

private:
    bool is_tiled() const;
    void add_run(const pulse_block& block,
                 const staged_pulse* pulses,
                 const float2* samples,
                 const float* weights,
                 const std::optional<task_list>& lit);
    void compute_heights(const height_field& relief);

    work_queue& d_queue;
    backprojection_options d_options;
    precision d_per_pixel; //!< The per-pixel kernel's precision
    cost_model d_linear_costs;
    cost_model d_cubic_costs;
    int d_processors;
    size_t d_pixels;
    int d_layers;
    bool d_layers_used = false;
    scene_view d_host_view{};
    scene_view d_device_view{};

    gpu::buffer<float2> d_image;
    gpu::buffer<float2> d_fine;
    gpu::buffer<double> d_heights;
    gpu::buffer<interval> d_cell_heights;
    gpu::buffer<vec3> d_points;
    gpu::buffer<unsigned> d_left_jobs; //!< Their count, then the list
    gpu::buffer<unsigned> d_left_pulses;
    gpu::buffer<work_done> d_done;
    gpu::buffer<int> d_peak;

    gpu::stream d_stream; // Last, so that it finishes before the buffers go
};

} // namespace gr::sar::bp

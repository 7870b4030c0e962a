// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/cuda_image.h"
#include "core/backprojection/cuda_costs.h"
#include "core/backprojection/steps.h"

#include <algorithm>

namespace gr::sar::bp {
namespace {

// Larger images take several launches, which bounds the list of leftovers.
constexpr int tiles_per_launch = 1 << 16;

precision per_pixel_precision(precision wanted)
{
    if (!is_tiled(wanted))
        return wanted;
    const int slowdown =
        gpu::device_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
    return slowdown <= 4 ? precision::mixed : precision::float_float;
}

int layers_to_fill(int processors, const scene_view& view, int block_pulses)
{
    constexpr int tiles_per_processor = 4;
    return std::clamp(processors * tiles_per_processor / view.tiles(max_tile_side),
                      1,
                      divide_up(block_pulses, warp_size));
}

} // namespace

gpu::place cuda_image::place_for(const grid& pixels,
                                 const backprojection_options& options)
{
    const size_t for_pulses = size_t{ options.method == method::direct ? 768U : 3072U }
                              << 20;
    const size_t available = gpu::free_memory();
    size_t room = available - std::min(available, for_pulses);
    if (options.device_memory > 0)
        room = std::min(room, options.device_memory);
    const size_t bytes_per_pixel = sizeof(float2) +
                                   (pixels.relief() ? sizeof(double) : 0) +
                                   (pixels.points() ? sizeof(vec3) : 0);
    return pixels.size() * bytes_per_pixel <= room ? gpu::place::device
                                                   : gpu::place::pinned_host;
}

cuda_image::cuda_image(const scene& surface,
                       const backprojection_options& options,
                       gpu::place where,
                       work_queue& queue)
    : d_queue(queue),
      d_options(options),
      d_per_pixel(per_pixel_precision(options.precision)),
      d_linear_costs(cuda_costs(interpolation::linear, d_per_pixel)),
      d_cubic_costs(cuda_costs(interpolation::cubic, d_per_pixel)),
      d_processors(gpu::device_attribute(cudaDevAttrMultiProcessorCount)),
      d_pixels(static_cast<size_t>(surface.view().rows) * surface.view().cols),
      d_layers(layers_to_fill(d_processors, surface.view(), options.block_pulses)),
      d_image(where, d_pixels * d_layers),
      d_heights(where),
      d_cell_heights(where),
      d_points(where),
      d_done(gpu::place::device, 1),
      d_peak(gpu::place::device, 1)
{
    if (options.precision == precision::fast) {
        d_linear_costs.tolerance = d_cubic_costs.tolerance = fast_tolerance;
        d_linear_costs.can_separate = has_separable_kernel();
    }
    const size_t tiles = std::min(surface.view().tiles(min_tile_side), tiles_per_launch);
    d_left_jobs.reserve(1 + tiles * d_layers);

    d_stream.zero(d_done.data(), 1);
    set_scene(surface);
    assign(nullptr);
}

void cuda_image::set_scene(const scene& surface)
{
    const auto upload = [&](auto& buffer, const auto* values, size_t count) {
        buffer.reserve(count);
        d_queue.copy(buffer.data(), values, count);
        return buffer.data();
    };
    d_stream.synchronize();
    d_device_view = d_host_view = surface.view();
    if (const height_field* relief = d_host_view.relief) {
        if (relief->lattice())
            compute_heights(*relief);
        else
            upload(d_heights, relief->table(), d_pixels);
        d_device_view.heights = d_heights.data();
        d_device_view.cell_heights =
            upload(d_cell_heights, relief->cells().data(), relief->cells().size());
    }
    if (d_host_view.points)
        d_device_view.points = upload(d_points, d_host_view.points, d_pixels);
    d_queue.wait();
}

void cuda_image::compute_heights(const height_field& relief)
{
    draped_lattice lattice = *relief.lattice();
    const gpu::buffer<rising_line> knots(
        gpu::place::device,
        static_cast<size_t>(draped_lattice::knots_along(lattice.rows)) *
            draped_lattice::knots_along(lattice.cols));
    const gpu::buffer<float> dem(
        gpu::place::device, static_cast<size_t>(lattice.dem.rows) * lattice.dem.cols);
    d_queue.copy(knots.data(), lattice.knots, knots.size());
    d_queue.copy(dem.data(), lattice.dem.heights, dem.size());
    lattice.knots = knots.data();
    lattice.dem.heights = dem.data();
    d_heights.reserve(d_pixels);
    d_queue.run(lattice.rows, heights_step{ lattice, relief.base(), d_heights.data() });
    d_queue.wait();
}

bool cuda_image::is_tiled() const
{
    return bp::is_tiled(d_options.precision) && d_host_view.points == nullptr;
}

tiling cuda_image::tiling_for(const pulse_block& block) const
{
    if (!is_tiled())
        return no_tiling;
    return plan(d_host_view,
                block,
                block.cubic ? d_cubic_costs : d_linear_costs,
                block.lit ? block.lit->map->largest_side : max_tile_side);
}

void cuda_image::add(const pulse_block& block,
                     const staged_pulse* pulses,
                     const float2* samples,
                     const float* weights,
                     const std::optional<task_list>& lit)
{
    block.for_each_run(d_options.block_pulses, [&](const pulse_block& run, size_t first) {
        add_run(run, pulses + first, samples, weights, lit);
    });
}

void cuda_image::add_run(const pulse_block& block,
                         const staged_pulse* pulses,
                         const float2* samples,
                         const float* weights,
                         const std::optional<task_list>& lit)
{
    const auto pulse_count = static_cast<int>(block.pulses.size());
    const float2* profiles = samples;
    if (const oversampler& filter = *block.filter; filter.factor > 1) {
        d_fine.grow(block.fine_samples);
        float2* const fine = d_fine.data() - block.first_fine_sample();
        launch_oversample(pulses,
                          pulse_count,
                          samples,
                          { filter.factor, filter.taps, weights },
                          fine,
                          d_stream.get());
        profiles = fine;
    }
    const tiling cut = lit ? lit->cut : tiling_for(block);
    const int tiles = lit ? lit->count : d_host_view.tiles(cut.side);
    add(block,
        { cut, nullptr, tiles, pulse_count, lit ? lit->chosen : nullptr },
        pulses,
        profiles);
}

void cuda_image::add(const pulse_block& block,
                     const task_list& listed,
                     const staged_pulse* pulses,
                     const float2* profiles)
{
    const bool tiled = is_tiled();
    launch work{};
    work.scene = d_device_view;
    work.cut = listed.cut;
    work.tasks = listed.tasks;
    work.chosen = listed.chosen;
    work.layers = d_layers;
    work.image = d_image.data();
    work.pulses = pulses;
    work.profiles = profiles;
    work.pulse_count = listed.max_pulses;
    work.cubic = block.cubic;
    work.packed = listed.packed;
    work.bistatic = block.bistatic;
    work.gated = block.gated;
    work.dwell = block.dwell();
    work.done = d_done.data();
    work.peak = d_peak.data();
    if (tiled) {
        const size_t max_tiles =
            std::min(d_host_view.tiles(min_tile_side), tiles_per_launch);
        d_left_pulses.grow(max_tiles * work.words());
        work.left = { d_left_jobs.data(), d_left_jobs.data() + 1, d_left_pulses.data() };
    }

    const int tiles = listed.count;
    for (; work.first_tile < tiles; work.first_tile += work.tiles) {
        work.tiles = std::min(tiles_per_launch, tiles - work.first_tile);
        if (tiled) {
            d_stream.zero(work.left.count, 1);
            (work.cut.degree == separable_degree ? launch_separable
                                                 : launch_tiled)(work, d_stream.get());
        }
        constexpr int blocks_per_processor = 2;
        launch_per_pixel(
            work, d_per_pixel, d_processors * blocks_per_processor, d_stream.get());
    }
    d_layers_used = d_layers > 1;
}

complex* cuda_image::merged()
{
    if (std::exchange(d_layers_used, false))
        launch_merge_layers(d_image.data(), d_pixels, d_layers, d_stream.get());
    return reinterpret_cast<complex*>(d_image.data());
}

void cuda_image::assign(const complex* pixels)
{
    d_stream.zero(d_image.data(), d_pixels * d_layers);
    if (pixels)
        d_stream.copy(d_image.data(), reinterpret_cast<const float2*>(pixels), d_pixels);
    d_stream.synchronize();
}

double cuda_image::tiled_share()
{
    work_done done{};
    d_stream.copy(&done, d_done.data(), 1);
    d_stream.synchronize();
    return static_cast<double>(done.tiled) /
           static_cast<double>(std::max(done.tiled + done.per_pixel, 1ULL));
}

} // namespace gr::sar::bp

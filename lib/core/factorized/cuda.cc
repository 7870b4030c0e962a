// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/cuda.h"

#include "core/parallel.h"

#include <algorithm>

namespace gr::sar::bp::factorized {
namespace {

// Enough to fill the largest GPU several times over.
constexpr size_t step_samples = 1 << 25;

// A few tiles with a whole block each, as in the corners of a swath, would leave the
// device idle for longer than all the rest takes. The per-pixel kernel spreads them out.
tiling tiling_of(const schedule& jobs,
                 const step& each,
                 const pulse_block& block,
                 const cuda_image& image)
{
    const double pixels =
        static_cast<double>(each.leaves.size()) * jobs.leaf_side * jobs.leaf_side;
    if (each.jobs == step::direct_leaves && !image.is_saturated_by(pixels))
        return no_tiling;
    return image.tiling_for(jobs.block_for_tiling(each, block));
}

} // namespace

// The longest come first, so that the others fill the device while they run.
void cuda_factorizer::list_tiles(const schedule& jobs,
                                 const step& each,
                                 const tiling& cut,
                                 listed_tiles& list) const
{
    std::vector<tile_task> tasks = std::move(list.tasks);
    tasks.clear();
    for (const leaf& at : each.leaves) {
        const int first = each.stretches[at.first_stretch].slot;
        const stretch& last = each.stretches[at.end_stretch - 1];
        jobs.for_each_tile(scene(), at, cut.side, [&](int index) {
            tasks.push_back({ index, first, last.slot + last.count - first });
        });
    }
    const auto is_longer = [](tile_task a, tile_task b) {
        return a.pulse_count > b.pulse_count;
    };
    if (!std::is_sorted(tasks.begin(), tasks.end(), is_longer))
        std::stable_sort(tasks.begin(), tasks.end(), is_longer);
    list = { cut, std::move(tasks) };
}

void cuda_factorizer::reserve(const schedule& jobs)
{
    d_rows.resize(std::max(d_rows.size(), jobs.stages.size() + 1));
    for (size_t n = 0; n <= jobs.stages.size() && jobs.has_reductions(); ++n)
        d_rows[n].grow(jobs.samples[n] + reduce_overreach);
    d_profiles.grow(jobs.samples.back());
    d_members.grow(jobs.slots);
}

void cuda_factorizer::add(const pulse_block& block,
                          const staged_pulse* pulses,
                          const float2* samples,
                          const gpu::event& filled,
                          cuda_image& image)
{
    d_fetches.wait_for(filled);
    const auto fetch = [&](int first, int count, complex* to) {
        d_fetches.copy(reinterpret_cast<float2*>(to), samples + first, count);
        d_fetches.synchronize();
    };
    const schedule& jobs = prepare(block, fetch, step_samples);
    reserve(jobs);
    d_tiles.resize(std::max(d_tiles.size(), jobs.steps.size()));
    parallel_for(static_cast<int>(jobs.steps.size()), threads(), [&](int n) {
        if (const step& each = jobs.steps[n]; each.jobs != step::reduced_rows)
            list_tiles(jobs, each, tiling_of(jobs, each, block, image), d_tiles[n]);
    });

    const oversampler& staged = *block.filter;
    const oversampler& refiner = filters().refiner;
    d_next_parcel = 1 - d_next_parcel;
    gpu::parcel& parcel = d_parcels[d_next_parcel];
    parcel.begin();
    parcel.add(jobs.row_pulses, jobs.weights, refiner.weights, staged.weights);
    for (size_t n = 0; n < jobs.steps.size(); ++n) {
        if (const step& each = jobs.steps[n]; each.jobs == step::reduced_rows)
            parcel.add(each.reductions);
        else
            parcel.add(each.stretches, d_tiles[n].tasks);
    }
    parcel.send(image.stream(), threads());

    // Pulses that were not made into rows may fill their band, and need the whole cubic.
    const bool packed = may_round() && jobs.has_reductions();
    const auto reduce =
        may_round() && has_tensor_reduce() ? launch_tensor_reduce : launch_reduce;
    cudaStream_t stream = image.stream().get();
    const device_block sent{
        pulses, samples, parcel.find(jobs.row_pulses), parcel.find(jobs.weights)
    };
    if (jobs.has_reductions())
        launch_convert(sent,
                       static_cast<int>(block.pulses.size()),
                       jobs.converted,
                       filters().converter,
                       d_rows.front().data(),
                       stream);

    for (size_t n = 0; n < jobs.steps.size(); ++n) {
        const step& each = jobs.steps[n];
        const float2* rows = d_rows[each.stage].data();
        if (each.jobs == step::reduced_rows) {
            reduce(sent,
                   { parcel.find(each.reductions),
                     static_cast<int>(each.reductions.size()),
                     each.max_outputs,
                     jobs.stages[each.stage],
                     rows,
                     d_rows[each.stage + 1].data() },
                   filters().mover,
                   stream);
            continue;
        }
        launch_refine(sent,
                      { parcel.find(each.stretches),
                        static_cast<int>(each.stretches.size()),
                        jobs.leaf_format,
                        rows,
                        { refiner.factor, refiner.taps, parcel.find(refiner.weights) },
                        { staged.factor, staged.taps, parcel.find(staged.weights) },
                        d_members.data(),
                        d_profiles.data() },
                      stream);
        const auto& [cut, tasks] = d_tiles[n];
        image.add(block,
                  { cut,
                    parcel.find(tasks),
                    static_cast<int>(tasks.size()),
                    tasks.front().pulse_count,
                    nullptr,
                    packed },
                  d_members.data(),
                  d_profiles.data());
    }
}

} // namespace gr::sar::bp::factorized

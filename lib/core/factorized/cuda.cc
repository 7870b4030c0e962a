// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/cuda.h"

#include <algorithm>
#include <cstring>

namespace gr::sar::bp::factorized {
namespace {

// Enough to fill the largest GPU several times over.
constexpr size_t step_samples = 1 << 25;

// With room to spare, because growing stalls the device.
template <class Item>
void grow(gpu::buffer<Item>& buffer, size_t count)
{
    if (buffer.size() < count)
        buffer.reserve(count + count / 4);
}

} // namespace

template <class... Items>
std::tuple<const Items*...>
cuda_factorizer::parcel::send(const gpu::stream& stream,
                              const std::vector<Items>&... arrays)
{
    constexpr size_t alignment = 16;
    const auto room_for = [=](const auto& array) {
        return divide_up(array.size() * sizeof(array[0]), alignment) * alignment;
    };
    const size_t bytes = (room_for(arrays) + ...);
    d_sent.synchronize();
    grow(d_host, bytes);
    grow(d_device, bytes);
    size_t used = 0;
    const auto pack = [&](const auto& array) {
        using pointer = decltype(array.data());
        std::copy_n(reinterpret_cast<const char*>(array.data()),
                    array.size() * sizeof(array[0]),
                    d_host.data() + used);
        return reinterpret_cast<pointer>(d_device.data() +
                                         std::exchange(used, used + room_for(array)));
    };
    const std::tuple<const Items*...> places{ pack(arrays)... };
    stream.copy(d_device.data(), d_host.data(), bytes);
    stream.record(d_sent);
    return places;
}

// The longest come first, so that the others fill the device while they run.
std::vector<tile_task>
cuda_factorizer::tasks_of(const schedule& jobs, const step& each, int side) const
{
    std::vector<tile_task> tasks;
    for (int n = each.first; n < each.end; ++n) {
        const leaf& at = jobs.leaves[n];
        const int first = jobs.stretches[at.first_stretch].slot;
        const stretch& last = jobs.stretches[at.end_stretch - 1];
        jobs.for_each_tile(scene(), at, side, [&](int index) {
            tasks.push_back({ index, first, last.slot + last.count - first });
        });
    }
    std::stable_sort(tasks.begin(), tasks.end(), [](tile_task a, tile_task b) {
        return a.pulse_count > b.pulse_count;
    });
    return tasks;
}

void cuda_factorizer::reserve(const schedule& jobs)
{
    d_rows.resize(std::max(d_rows.size(), jobs.stages.size() + 1));
    for (size_t n = 0; n <= jobs.stages.size() && !jobs.reductions.empty(); ++n)
        grow(d_rows[n], jobs.samples[n]);
    grow(d_profiles, jobs.samples.back());
    grow(d_members, jobs.slots);
}

void cuda_factorizer::add(const pulse_block& block,
                          const complex* host_samples,
                          const staged_pulse* pulses,
                          const float2* samples,
                          cuda_image& image)
{
    const schedule jobs = prepare(block, host_samples, step_samples);
    reserve(jobs);
    const tiling cut = image.tiling_for(jobs.like_the_leaves);
    std::vector<tile_task> tasks;
    std::vector<size_t> first_tasks{ 0 };
    for (const step& each : jobs.steps) {
        if (jobs.has_leaves(each))
            for (const tile_task& task : tasks_of(jobs, each, cut.side))
                tasks.push_back(task);
        first_tasks.push_back(tasks.size());
    }

    const gpu::stream& stream = image.stream();
    const oversampler& staged = *block.filter;
    const oversampler& refiner = filters().refiner;
    d_next_parcel = 1 - d_next_parcel;
    const auto [row_pulses, weights, reductions, stretches, tiles, for_rows, for_pulses] =
        d_parcels[d_next_parcel].send(stream,
                                      jobs.row_pulses,
                                      jobs.weights,
                                      jobs.reductions,
                                      jobs.stretches,
                                      tasks,
                                      refiner.weights,
                                      staged.weights);
    const device_block sent{ pulses, samples, row_pulses, weights };
    if (!jobs.reductions.empty())
        launch_convert(sent,
                       static_cast<int>(block.pulses.size()),
                       jobs.converted,
                       filters().converter,
                       d_rows.front().data(),
                       stream.get());

    for (size_t n = 0; n < jobs.steps.size(); ++n) {
        const step& each = jobs.steps[n];
        const float2* rows = d_rows[each.stage].data();
        if (jobs.has_leaves(each)) {
            const int first = jobs.leaves[each.first].first_stretch;
            launch_refine(sent,
                          { stretches + first,
                            jobs.leaves[each.end - 1].end_stretch - first,
                            jobs.leaves_rows,
                            rows,
                            { refiner.factor, refiner.taps, for_rows },
                            { staged.factor, staged.taps, for_pulses },
                            d_members.data(),
                            d_profiles.data() },
                          stream.get());
            image.add(block,
                      { cut,
                        tiles + first_tasks[n],
                        static_cast<int>(first_tasks[n + 1] - first_tasks[n]),
                        tasks[first_tasks[n]].pulse_count },
                      d_members.data(),
                      d_profiles.data());
        } else {
            int most_outputs = 0;
            for (int job = each.first; job < each.end; ++job)
                most_outputs = std::max(most_outputs, jobs.reductions[job].outputs);
            launch_reduce(sent,
                          { reductions + each.first,
                            each.end - each.first,
                            most_outputs,
                            jobs.stages[each.stage],
                            rows,
                            d_rows[each.stage + 1].data() },
                          filters().mover,
                          stream.get());
        }
    }
}

} // namespace gr::sar::bp::factorized

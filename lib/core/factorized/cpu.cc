// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/cpu.h"
#include "core/parallel.h"

#include <algorithm>

namespace gr::sar::bp::factorized {

void cpu_factorizer::add(const pulse_block& block,
                         const parts<float>* samples,
                         const cost_model& costs,
                         complex* image,
                         const tile_adder& add_tile)
{
    // Enough jobs for every thread, and no more, as a cache may then hold their rows.
    constexpr size_t samples_per_thread = 1 << 20;
    const size_t team = team_size(threads());
    const schedule& jobs = prepare(
        block,
        [samples](int first, int count, complex* to) {
            std::copy_n(reinterpret_cast<const complex*>(samples + first), count, to);
        },
        samples_per_thread * std::min<size_t>(team, 64));
    d_rows.resize(std::max(d_rows.size(), jobs.stages.size() + 1));
    if (jobs.has_reductions()) {
        for (size_t n = 0; n <= jobs.stages.size(); ++n)
            d_rows[n].resize(std::max(d_rows[n].size(), jobs.samples[n]));
        convert(jobs, block, samples);
    }

    for (const step& each : jobs.steps) {
        if (each.jobs == step::reduced_rows) {
            reduce(jobs, each, block);
            continue;
        }
        cost_model allowed = costs;
        if (each.jobs == step::reduced_leaves)
            allowed.tolerance = leaf_tolerance();
        const tiling cut =
            plan(scene(), jobs.block_for_tiling(each, block), allowed, jobs.leaf_side);
        const cpu_work work{ scene(), cut, &block, nullptr, image, true, true };
        parallel_for(static_cast<int>(each.leaves.size()), threads(), [&](int n) {
            finish(jobs, each, each.leaves[n], samples, work, add_tile);
        });
    }
}

void cpu_factorizer::reduce(const schedule& jobs,
                            const step& each,
                            const pulse_block& block)
{
    const stage_shape& shape = jobs.stages[each.stage];
    parallel_for(static_cast<int>(each.reductions.size()), threads(), [&](int n) {
        const reduction& job = each.reductions[n];
        reduce_simd(job,
                    shape,
                    filters().mover,
                    block.pulses.data(),
                    jobs.row_pulses.data(),
                    &jobs.weights[job.weights],
                    &d_rows[each.stage][job.input],
                    &d_rows[each.stage + 1][job.output]);
    });
}

void cpu_factorizer::convert(const schedule& jobs,
                             const pulse_block& block,
                             const parts<float>* samples)
{
    const conversion& job = jobs.converted;
    parallel_for(static_cast<int>(block.pulses.size()), threads(), [&](int p) {
        convert_simd(converted_row(job, block.pulses[p]),
                     filters().converter,
                     samples,
                     job.bins,
                     &d_rows.front()[static_cast<size_t>(p) * job.bins]);
    });
}

// Refines a few stretches at a time, so that the kernels find them in the cache.
void cpu_factorizer::finish(const schedule& jobs,
                            const step& each,
                            const leaf& at,
                            const parts<float>* samples,
                            cpu_work work,
                            const tile_adder& add_tile) const
{
    constexpr size_t pulses_per_chunk = 128;
    const pulse_block& block = *work.block;
    pulse_block members;
    members.lit = block.lit;
    std::vector<parts<float>> profiles;
    for (int n = at.first_stretch; n < at.end_stretch; ++n) {
        stretch part = each.stretches[n];
        const bool direct = part.input == stretch::direct;
        part.output = static_cast<int>(profiles.size());
        profiles.resize(profiles.size() +
                        static_cast<size_t>(part.count) * part.stride());
        for (int row = 0; row < part.count; ++row) {
            const staged_pulse& member =
                members.pulses.emplace_back(jobs.leaf_format.member(
                    part, row, block.pulses[jobs.row_pulses[part.pulses + row]]));
            oversample_simd(direct ? *block.filter : filters().refiner,
                            (direct ? samples : d_rows[jobs.stages.size()].data()) +
                                member.coarse_offset,
                            member.bins,
                            &profiles[member.offset]);
        }
        if (members.pulses.size() >= pulses_per_chunk || n + 1 == at.end_stretch) {
            work.block = &members;
            work.profiles = reinterpret_cast<const complex*>(profiles.data());
            jobs.for_each_tile(
                scene(), at, work.cut.side, [&](int index) { add_tile(work, index); });
            members.pulses.clear();
            profiles.clear();
        }
    }
}

} // namespace gr::sar::bp::factorized

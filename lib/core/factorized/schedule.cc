// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/schedule.h"
#include "core/factorized/coverage.h"
#include "core/parallel.h"
#include "core/require.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace gr::sar::bp::factorized {
namespace {

// Where nothing is reduced, leaves and runs only spare the work of what a pulse misses.
constexpr int direct_run = 256;

// Larger leaves share more of their oversampling, but every thread needs some.
int direct_leaf_level(const pyramid& image)
{
    constexpr size_t enough = 64;
    int level = std::min(2, image.levels() - 1);
    while (level > 0 && image.at(level).patches.size() < enough)
        --level;
    return level;
}

class scheduler
{
public:
    scheduler(const problem& given,
              const factorization_plan& plan,
              int conversion_taps,
              size_t step_samples,
              schedule& spent)
        : d_given(given),
          d_image(given.image),
          d_stages(plan.stages),
          d_step_samples(step_samples),
          d_leaf_level(d_stages.empty() ? direct_leaf_level(d_image)
                                        : d_stages.back().level),
          d_leaf_reach(given.leaf_reach(d_leaf_level))
    {
        recycle(spent,
                &schedule::weights,
                &schedule::reductions,
                &schedule::stretches,
                &schedule::leaves);
        describe_rows(plan.bins);
        list_groups();
        survey(conversion_taps);
        if (!d_stages.empty())
            descend(0, { held{} });
        std::vector<held> all;
        d_image.for_each_inside(d_image.levels() - 1, 0, d_leaf_level, [&](int index) {
            all.push_back({ index, 0 });
        });
        finish(all, step::direct_leaves);
    }

    schedule take() { return std::move(d_made); }

private:
    // A patch, and where its rows are in their buffer.
    struct held {
        int index;
        int offset;
    };

    // Where a group's arrays are in the schedule, and which run holds it.
    struct listed_group {
        int weights;
        size_t run;
    };

    template <class... Lists>
    void recycle(schedule& spent, Lists... lists)
    {
        (((d_made.*lists = std::move(spent.*lists)).clear()), ...);
    }

    int pulse_count() const { return static_cast<int>(d_given.block.pulses.size()); }

    void describe_rows(int bins)
    {
        const oversampler& staged = *d_given.block.filter;
        d_made.converted = { d_image.position(d_image.whole().middle),
                             d_given.format,
                             bins,
                             staged.factor,
                             staged.lead() };
        d_made.samples.assign(d_stages.size() + 2, 0);
        d_made.samples.front() = static_cast<size_t>(bins) * pulse_count();
        for (const stage& each : d_stages)
            d_made.stages.push_back(
                { d_given.format, std::exchange(bins, each.bins), each.bins });
        d_made.leaves_rows = { d_given.format, bins, staged.factor };
        d_made.leaf_side = d_image.at(d_leaf_level).side;

        const pulse_block& block = d_given.block;
        d_made.lit = block.lit;
        d_made.like_the_rows.cubic = true;
        d_made.like_the_rows.lit = block.lit;
        const leaf_shape endless{ d_given.format, 1 << 22, 1 };
        stretch whole{};
        whole.centre = d_made.converted.centre;
        d_made.like_the_rows.pulses = { endless.member(whole, 0, block.pulses.front()),
                                        endless.member(whole, 0, block.typical()),
                                        endless.member(whole, 0, block.pulses.back()) };
    }

    void list_groups()
    {
        if (d_stages.empty())
            for (int first = 0; first < pulse_count(); first += direct_run)
                d_runs.push_back({ first, std::min(first + direct_run, pulse_count()) });
        else
            for (const group& each : d_stages.back().groups)
                d_runs.push_back({ each.first_pulse, each.end_pulse });

        std::vector<int>& rows = d_made.row_pulses;
        rows.resize(pulse_count());
        std::iota(rows.begin(), rows.end(), 0);
        d_first_rows.push_back(0);
        for (const stage& each : d_stages) {
            d_first_rows.push_back(static_cast<int>(rows.size()));
            std::vector<listed_group>& listed = d_groups.emplace_back();
            size_t run = 0;
            for (const group& part : each.groups) {
                run += part.first_pulse == d_runs[run].end ? 1 : 0;
                listed.push_back({ static_cast<int>(d_made.weights.size()), run });
                const skeleton& found = part.reduced;
                rows.insert(rows.end(), found.kept.begin(), found.kept.end());
                d_made.weights.insert(
                    d_made.weights.end(), found.weights.begin(), found.weights.end());
            }
        }
    }

    void survey(int conversion_taps)
    {
        // A pixel depends on the samples that the filters reach, and on those by which
        // range walks within a group: a quarter of a wavelength for each row kept.
        double coarsest = 0;
        for (const staged_pulse& pulse : d_given.block.pulses)
            coarsest =
                std::max(coarsest, d_given.block.filter->factor / pulse.bins_per_metre);
        const double a_stage = (0.5 * row_taps + 1) * d_given.format.step +
                               0.5 * most_kept / d_given.band.high;
        const double margin = (0.5 * conversion_taps + 1) * coarsest +
                              static_cast<double>(d_stages.size() + 1) * a_stage;
        d_coverage.resize(d_runs.size());
        parallel_for(static_cast<int>(d_runs.size()), d_given.threads, [&](int run) {
            d_coverage[run] =
                find_coverage(d_image, d_leaf_level, d_given.block, d_runs[run], margin);
        });
    }

    bool is_wanted(int level, int index, size_t run) const
    {
        // Most often the first leaf settles it.
        const auto& cut = d_image.at(level);
        if (d_coverage[run][d_image.at(d_leaf_level)
                                .holding(cut.top(index), cut.left(index))] ==
            cover::whole)
            return true;
        bool wanted = false;
        d_image.for_each_inside(level, index, d_leaf_level, [&](int leaf) {
            wanted |= d_coverage[run][leaf] == cover::whole;
        });
        return wanted;
    }

    // Makes the rows of every patch inside these, as many at a time as fit.
    void descend(size_t number, const std::vector<held>& parents)
    {
        if (number == d_stages.size())
            return finish(parents, step::reduced_leaves);
        const stage& next = d_stages[number];
        const int outer = number > 0 ? d_stages[number - 1].level : d_image.levels() - 1;
        std::vector<std::pair<held, int>> family;
        for (const held& parent : parents)
            d_image.for_each_inside(outer, parent.index, next.level, [&](int child) {
                family.emplace_back(parent, child);
            });

        const size_t samples = static_cast<size_t>(next.rows()) * next.bins;
        const size_t steps =
            divide_up(family.size(), std::max<size_t>(d_step_samples / samples, 1));
        const size_t at_once = divide_up(family.size(), steps);
        d_made.samples[number + 1] =
            std::max(d_made.samples[number + 1], at_once * samples);
        for (size_t first = 0; first < family.size(); first += at_once) {
            std::vector<held> children;
            for (size_t n = first; n < std::min(first + at_once, family.size()); ++n)
                children.push_back(
                    { family[n].second, static_cast<int>((n - first) * samples) });
            const auto first_job = static_cast<int>(d_made.reductions.size());
            // Neighbouring jobs read the same rows, which a cache then holds.
            for (size_t part = 0; part < next.groups.size(); ++part)
                for (size_t n = 0; n < children.size(); ++n)
                    add_reduction(
                        number, part, outer, family[first + n].first, children[n]);
            add_step(step::reductions, number, first_job, d_made.reductions.size());
            descend(number + 1, children);
        }
    }

    void add_reduction(size_t number, size_t part, int outer, held parent, held child)
    {
        const stage& next = d_stages[number];
        const group& rows = next.groups[part];
        if (!is_wanted(next.level, child.index, d_groups[number][part].run))
            return;
        d_made.reductions.push_back(
            { centre_of(outer, parent.index),
              centre_of(next.level, child.index),
              parent.offset + rows.first_input * d_made.stages[number].input_bins,
              rows.inputs,
              child.offset + rows.first_output * next.bins,
              rows.outputs(),
              d_first_rows[number] + rows.first_input,
              d_groups[number][part].weights });
    }

    void finish(const std::vector<held>& patches, step::kind jobs)
    {
        auto first_job = static_cast<int>(d_made.leaves.size());
        const auto end_step = [&] {
            add_step(jobs, d_stages.size(), first_job, d_made.leaves.size());
            first_job = static_cast<int>(d_made.leaves.size());
            d_made.samples.back() =
                std::max(d_made.samples.back(), std::exchange(d_output, 0));
            d_made.slots = std::max(d_made.slots, std::exchange(d_slot, 0));
        };
        for (const held& each : patches) {
            add_leaf(each, jobs);
            if (d_output >= refinement * d_step_samples)
                end_step();
        }
        end_step();
    }

    void add_leaf(held at, step::kind jobs)
    {
        const auto first_stretch = static_cast<int>(d_made.stretches.size());
        const double pixels = d_image.pixels(d_leaf_level, at.index);
        const vec3 centre = centre_of(d_leaf_level, at.index);
        for (size_t run = 0; run < d_runs.size(); ++run) {
            const cover found = d_coverage[run][at.index];
            const bool reduced = found == cover::whole && !d_stages.empty();
            if (found == cover::none || reduced != (jobs == step::reduced_leaves))
                continue;
            const double pairs = pixels * (d_runs[run].end - d_runs[run].first);
            if (reduced) {
                const group& rows = d_stages.back().groups[run];
                add_stretch(centre,
                            d_first_rows.back() + rows.first_output,
                            rows.outputs(),
                            at.offset + rows.first_output * d_made.leaves_rows.bins,
                            d_made.leaves_rows.fine_bins());
                d_made.factorized_pairs += pairs;
                d_made.reduced_pairs += pixels * rows.outputs();
            } else {
                add_direct(centre, d_runs[run]);
                d_made.direct_pairs += pairs;
            }
        }
        const level& cut = d_image.at(d_leaf_level);
        if (const auto end = static_cast<int>(d_made.stretches.size());
            end > first_stretch)
            d_made.leaves.push_back(
                { cut.top(at.index), cut.left(at.index), first_stretch, end });
    }

    void add_direct(vec3 centre, pulse_run pulses)
    {
        const int spare = 2 * (d_given.block.filter->factor + profile_padding);
        for (int first = pulses.first; first < pulses.end;
             first += stretch::most_pulses) {
            const int end = std::min(first + stretch::most_pulses, pulses.end);
            double bins = 0;
            for (int p = first; p < end; ++p) {
                const staged_pulse& pulse = d_given.block.pulses[p];
                const double wanted = 2 * d_leaf_reach * pulse.bins_per_metre + spare;
                bins = std::max(bins, std::min<double>(wanted, pulse.bins));
            }
            add_stretch(
                centre, first, end - first, stretch::direct, static_cast<int>(bins));
        }
    }

    void add_stretch(vec3 centre, int pulses, int count, int input, int bins)
    {
        const stretch& added = d_made.stretches.emplace_back(stretch{
            centre, pulses, count, input, d_slot, static_cast<int>(d_output), bins });
        d_slot += count;
        d_output += static_cast<size_t>(count) * added.stride();
        require(d_output <= std::numeric_limits<int>::max(),
                "a part of the image spans too many range bins; use smaller pixels or "
                "fewer block_pulses");
    }

    void add_step(step::kind jobs, size_t number, int first, size_t end)
    {
        if (static_cast<int>(end) > first)
            d_made.steps.push_back(
                { jobs, static_cast<int>(number), first, static_cast<int>(end) });
    }

    vec3 centre_of(int level, int index) const
    {
        return d_image.position(d_image.at(level).patches[index].middle);
    }

    const problem& d_given;
    const pyramid& d_image;
    const std::vector<stage>& d_stages;
    size_t d_step_samples;
    int d_leaf_level;
    double d_leaf_reach;

    std::vector<pulse_run> d_runs; // The last stage's groups
    std::vector<std::vector<cover>> d_coverage;
    std::vector<std::vector<listed_group>> d_groups;
    std::vector<int> d_first_rows; // Of each stage's inputs, in row_pulses
    int d_slot = 0;
    size_t d_output = 0;
    schedule d_made;
};

} // namespace

schedule make_schedule(const problem& given,
                       const factorization_plan& plan,
                       int conversion_taps,
                       size_t step_samples,
                       schedule spent)
{
    return scheduler(given, plan, conversion_taps, step_samples, spent).take();
}

} // namespace gr::sar::bp::factorized

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/schedule.h"
#include "core/factorized/leaf_runs.h"
#include "core/parallel.h"
#include "core/require.h"

#include <boost/range/iterator_range_core.hpp>

#include <algorithm>
#include <deque>
#include <limits>
#include <numeric>

namespace gr::sar::bp::factorized {
namespace {

class scheduler
{
public:
    scheduler(const problem& given,
              const factorization_plan& plan,
              int conversion_taps,
              size_t step_samples,
              schedule& previous)
        : d_given(given),
          d_image(given.image),
          d_stages(plan.stages),
          d_step_samples(step_samples),
          d_runs(given, d_stages, conversion_taps),
          d_leaf_level(d_runs.leaf_level()),
          d_leaf_reach(given.leaf_reach(d_leaf_level)),
          d_spare_steps(std::move(previous.steps))
    {
        d_result.weights = std::move(previous.weights);
        d_result.row_pulses = std::move(previous.row_pulses);
        describe_rows(plan.bins);
        list_groups();
        const descent whole{};
        if (!d_stages.empty())
            descend(0, { &whole, &whole + 1 });
        list_jobs();
    }

    schedule take() { return std::move(d_result); }

private:
    // A patch, and where its rows are in their buffer.
    struct held {
        int index;
        int offset;
    };

    // A patch whose rows are to be made from those of the one that holds it.
    struct descent {
        held parent;
        held child;
        int zone;
        size_t samples;
    };

    using descents = boost::iterator_range<const descent*>;

    // Where a zone's arrays are in the schedule.
    struct listed_zone {
        int first_input; // In row_pulses
        int first_output;
        size_t weights;
    };

    void describe_rows(int bins)
    {
        const oversampler& staged = *d_given.block.filter;
        d_result.converted = { d_image.position(d_image.whole().middle),
                               d_given.format,
                               bins,
                               staged.factor,
                               staged.lead() };
        d_result.samples.assign(d_stages.size() + 2, 0);
        d_result.samples.front() = static_cast<size_t>(bins) * d_given.pulses();
        for (const stage& each : d_stages)
            d_result.stages.push_back(
                { d_given.format, std::exchange(bins, each.bins), each.bins });
        d_result.leaf_format = { d_given.format, bins, staged.factor };
        d_result.leaf_side = d_image.at(d_leaf_level).side;

        const pulse_block& block = d_given.block;
        d_result.lit = block.lit;
        d_result.representative_block.cubic = true;
        d_result.representative_block.lit = block.lit;
        const leaf_shape unbounded{ d_given.format, 1 << 22, 1 };
        stretch whole{};
        whole.centre = d_result.converted.centre;
        d_result.representative_block.pulses = {
            unbounded.member(whole, 0, block.pulses.front()),
            unbounded.member(whole, 0, block.typical()),
            unbounded.member(whole, 0, block.pulses.back())
        };
    }

    void list_groups()
    {
        std::vector<int>& rows = d_result.row_pulses;
        rows.resize(d_given.pulses());
        std::iota(rows.begin(), rows.end(), 0);
        std::vector<std::pair<const skeleton*, size_t>> copies;
        size_t weights = 0;
        for (size_t number = 0; number < d_stages.size(); ++number) {
            const stage& each = d_stages[number];
            std::vector<listed_zone> listed;
            for (int zone = 0; zone < static_cast<int>(each.zones.size()); ++zone) {
                const int first_input =
                    number == 0
                        ? 0
                        : d_zones.back()[zone_of(number - 1, each.zone_level, zone)]
                              .first_output;
                listed.push_back({ first_input, static_cast<int>(rows.size()), weights });
                for (const group& part : each.zones[zone]) {
                    const skeleton& found = part.reduced;
                    rows.insert(rows.end(), found.kept.begin(), found.kept.end());
                    copies.emplace_back(&found, weights);
                    weights += found.weights.size();
                }
            }
            d_zones.push_back(std::move(listed));
        }
        require(weights <= std::numeric_limits<int>::max(),
                "a block has too many weights; use fewer block_pulses");
        d_result.weights.resize(weights);
        parallel_for(static_cast<int>(copies.size()), d_given.threads, [&](int n) {
            const auto& [found, first] = copies[n];
            std::copy(
                found->weights.begin(), found->weights.end(), &d_result.weights[first]);
        });
    }

    // The zone of a stage that holds a patch.
    int zone_of(size_t number, int level, int index) const
    {
        return d_image.holder(level, index, d_stages[number].zone_level);
    }

    step new_step(step::kind jobs, size_t number)
    {
        step result{ jobs, static_cast<int>(number) };
        if (d_spares_used < d_spare_steps.size()) {
            step& spare = d_spare_steps[d_spares_used++];
            (result.reductions = std::move(spare.reductions)).clear();
            (result.stretches = std::move(spare.stretches)).clear();
            (result.leaves = std::move(spare.leaves)).clear();
        }
        return result;
    }

    // Lays out the steps that make the rows of every patch inside these, as many at a
    // time as fit.
    void descend(size_t number, descents parents)
    {
        if (number == d_stages.size())
            return add_step(step::reduced_leaves, number, parents);
        std::vector<descent>& family =
            d_families.emplace_back(children_of(number, parents));
        size_t left = 0;
        for (const descent& each : family)
            left += each.samples;

        descent* const last = family.data() + family.size();
        for (descent* end = family.data(); end != last;) {
            const size_t even = left / divide_up(left, d_step_samples);
            const descent* const first = end;
            size_t used = 0;
            do {
                end->child.offset = static_cast<int>(used);
                used += end->samples;
            } while (++end != last && used < even &&
                     used + end->samples <= d_step_samples);
            left -= used;
            d_result.samples[number + 1] = std::max(d_result.samples[number + 1], used);
            const descents children(first, static_cast<const descent*>(end));
            add_step(step::reduced_rows, number, children);
            descend(number + 1, children);
        }
    }

    void add_step(step::kind jobs, size_t number, descents patches)
    {
        d_result.steps.push_back(new_step(jobs, number));
        d_patches.push_back(patches);
    }

    int level_before(size_t number) const
    {
        return number > 0 ? d_stages[number - 1].level : d_image.levels() - 1;
    }

    std::vector<descent> children_of(size_t number, descents parents) const
    {
        const stage& next = d_stages[number];
        const int outer = level_before(number);
        const size_t ratio = d_image.at(outer).side / d_image.at(next.level).side;
        std::vector<descent> family;
        family.reserve(std::min(parents.size() * ratio * ratio,
                                d_image.at(next.level).patches.size()));
        for (const descent& parent : parents) {
            d_image.for_each_inside(
                outer, parent.child.index, next.level, [&](int child) {
                    const int zone = zone_of(number, next.level, child);
                    const size_t samples =
                        static_cast<size_t>(next.zones[zone].back().end_output()) *
                        next.bins;
                    family.push_back({ parent.child, { child, 0 }, zone, samples });
                });
        }
        return family;
    }

    // A large image has tens of thousands, and a GPU would wait for one thread's list.
    void list_jobs()
    {
        std::vector<step>& steps = d_result.steps;
        std::vector<step> direct;
        parallel_for(static_cast<int>(steps.size()) + 1, d_given.threads, [&](int n) {
            if (n == 0) {
                direct = direct_steps();
                return;
            }
            // Side by side, the steps would share cache lines between threads.
            step each = std::move(steps[n - 1]);
            if (each.jobs == step::reduced_rows)
                list_reductions(d_patches[n - 1], each);
            else
                for (const descent& at : d_patches[n - 1])
                    add_leaf(at.child, each);
            steps[n - 1] = std::move(each);
        });
        std::move(direct.begin(), direct.end(), std::back_inserter(steps));
        const auto is_empty = [](const step& each) {
            return each.reductions.empty() && each.leaves.empty();
        };
        steps.erase(std::remove_if(steps.begin(), steps.end(), is_empty), steps.end());
        for (const step& each : steps) {
            d_result.samples.back() =
                std::max(d_result.samples.back(), each.profile_samples);
            d_result.slots = std::max(d_result.slots, each.slots);
            (each.jobs == step::direct_leaves ? d_result.direct_pairs
                                              : d_result.factorized_pairs) +=
                each.pulse_pairs;
            d_result.reduced_pairs += each.row_pairs;
        }
    }

    // Neighbouring jobs read the same rows, which a cache then holds.
    void list_reductions(descents patches, step& list) const
    {
        for (const descent* first = patches.begin(); first != patches.end();) {
            const descent* past =
                std::find_if(first, patches.end(), [&](const descent& each) {
                    return each.parent.index != first->parent.index;
                });
            add_reductions({ std::exchange(first, past), past }, list);
        }
    }

    // For some children of one patch, group by group.
    void add_reductions(descents family, step& list) const
    {
        const size_t number = list.stage;
        const stage& next = d_stages[number];
        const vec3 from = centre_of(level_before(number), family.front().parent.index);
        const int input_bins = d_result.stages[number].input_bins;
        const bool makes_leaves = number + 1 == d_stages.size();
        size_t parts = 0;
        for (const descent& each : family)
            parts = std::max(parts, next.zones[each.zone].size());
        for (size_t part = 0; part < parts; ++part) {
            for (const descent& each : family) {
                const std::vector<group>& groups = next.zones[each.zone];
                if (part >= groups.size())
                    continue;
                if (makes_leaves
                        ? d_runs.in_zone(each.zone)[part].leaves.at(each.child.index) !=
                              cover::whole
                        : !d_runs.is_wanted(
                              next.level, each.child.index, groups[part].first_pulse))
                    continue;
                const group& rows = groups[part];
                const listed_zone& listed = d_zones[number][each.zone];
                list.max_outputs = std::max(list.max_outputs, rows.outputs());
                list.reductions.push_back(
                    { from,
                      centre_of(next.level, each.child.index),
                      each.parent.offset + rows.first_input * input_bins,
                      rows.inputs,
                      each.child.offset + rows.first_output * next.bins,
                      rows.outputs(),
                      listed.first_input + rows.first_input,
                      static_cast<int>(listed.weights) + rows.first_input * max_kept_rows,
                      listed.first_output + rows.first_output });
            }
        }
    }

    std::vector<step> direct_steps()
    {
        std::vector<step> steps;
        if (d_runs.is_all_whole() && !d_stages.empty())
            return steps;
        d_image.for_each_inside(d_image.levels() - 1, 0, d_leaf_level, [&](int index) {
            if (steps.empty() ||
                steps.back().profile_samples >= refinement * d_step_samples)
                steps.push_back(new_step(step::direct_leaves, d_stages.size()));
            add_leaf({ index, 0 }, steps.back());
        });
        return steps;
    }

    void add_leaf(held at, step& list) const
    {
        const auto first_stretch = static_cast<int>(list.stretches.size());
        const int zone = d_runs.zone_of(at.index);
        const std::vector<surveyed_run>& runs = d_runs.in_zone(zone);
        int pulse_count = 0;
        int row_count = 0;
        for (size_t run = 0; run < runs.size(); ++run) {
            const auto& [pulses, leaves] = runs[run];
            const cover found = leaves.at(at.index);
            const bool reduced = found == cover::whole && !d_stages.empty();
            if (found == cover::none || reduced != (list.jobs == step::reduced_leaves))
                continue;
            const vec3 centre = centre_of(d_leaf_level, at.index);
            if (reduced) {
                const group& rows = d_stages.back().zones[zone][run];
                add_stretch(centre,
                            d_zones.back()[zone].first_output + rows.first_output,
                            rows.outputs(),
                            at.offset + rows.first_output * d_result.leaf_format.bins,
                            d_result.leaf_format.fine_bins(),
                            list);
                pulse_count += pulses.end - pulses.first;
                row_count += rows.outputs();
            } else {
                const pulse_run lit = lit_among(pulses, at.index);
                add_direct(centre, lit, list);
                pulse_count += lit.end - lit.first;
            }
        }
        if (pulse_count == 0)
            return;
        const level& cut = d_image.at(d_leaf_level);
        list.leaves.push_back({ cut.top(at.index),
                                cut.left(at.index),
                                first_stretch,
                                static_cast<int>(list.stretches.size()) });
        const double pixels = d_image.pixels(d_leaf_level, at.index);
        list.pulse_pairs += pixels * pulse_count;
        list.row_pairs += pixels * row_count;
    }

    // Without those at its ends that are outside all of a leaf's dwells.
    pulse_run lit_among(pulse_run pulses, int leaf) const
    {
        if (!d_result.lit)
            return pulses;
        const dwell_map& map = *d_result.lit->map;
        const level& cut = d_image.at(d_leaf_level);
        const dwell_bounds dwells =
            map.bounds_in(cut.top(leaf), cut.left(leaf), cut.side);
        const auto is_dark = [&](int p) {
            return !dwells.lights_any(map.view.span_of(d_given.block.pulses[p].share));
        };
        while (pulses.first < pulses.end && is_dark(pulses.first))
            ++pulses.first;
        while (pulses.first < pulses.end && is_dark(pulses.end - 1))
            --pulses.end;
        return pulses;
    }

    void add_direct(vec3 centre, pulse_run pulses, step& list) const
    {
        const int spare = 2 * (d_given.block.filter->factor + profile_padding);
        for (int first = pulses.first; first < pulses.end; first += stretch::max_pulses) {
            const int end = std::min(first + stretch::max_pulses, pulses.end);
            double bins = 0;
            for (int p = first; p < end; ++p) {
                const staged_pulse& pulse = d_given.block.pulses[p];
                const double wanted = 2 * d_leaf_reach * pulse.bins_per_metre + spare;
                bins = std::max(bins, std::min<double>(wanted, pulse.bins));
            }
            add_stretch(centre,
                        first,
                        end - first,
                        stretch::direct,
                        static_cast<int>(bins),
                        list);
        }
    }

    // Whether these rows can lengthen the open leaf's last stretch, as those of short
    // groups can.
    static bool continues(int pulses, int count, int input, const step& list)
    {
        const size_t closed = list.leaves.empty() ? 0 : list.leaves.back().end_stretch;
        if (input == stretch::direct || list.stretches.size() == closed)
            return false;
        const stretch& last = list.stretches.back();
        return last.pulses + last.count == pulses &&
               last.count + count <= stretch::max_pulses;
    }

    static void
    add_stretch(vec3 centre, int pulses, int count, int input, int bins, step& list)
    {
        if (continues(pulses, count, input, list))
            list.stretches.back().count += count;
        else
            list.stretches.push_back({ centre,
                                       pulses,
                                       count,
                                       input,
                                       list.slots,
                                       static_cast<int>(list.profile_samples),
                                       bins });
        list.slots += count;
        list.profile_samples +=
            static_cast<size_t>(count) * list.stretches.back().stride();
        require(list.profile_samples <= std::numeric_limits<int>::max(),
                "a part of the image spans too many range bins; use smaller pixels or "
                "fewer block_pulses");
    }

    vec3 centre_of(int level, int index) const
    {
        return d_image.position(d_image.at(level).patches[index].middle);
    }

    const problem& d_given;
    const pyramid& d_image;
    const std::vector<stage>& d_stages;
    size_t d_step_samples;
    leaf_runs d_runs;
    int d_leaf_level;
    double d_leaf_reach;
    std::vector<step> d_spare_steps;
    size_t d_spares_used = 0;

    std::vector<std::vector<listed_zone>> d_zones; // Of each stage
    std::deque<std::vector<descent>> d_families;
    std::vector<descents> d_patches; // Of each step, among those
    schedule d_result;
};

} // namespace

schedule make_schedule(const problem& given,
                       const factorization_plan& plan,
                       int conversion_taps,
                       size_t step_samples,
                       schedule previous)
{
    return scheduler(given, plan, conversion_taps, step_samples, previous).take();
}

} // namespace gr::sar::bp::factorized

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/planner.h"
#include "core/factorized/beam_survey.h"
#include "core/parallel.h"

#include <algorithm>
#include <numeric>

namespace gr::sar::bp::factorized {
namespace {

constexpr size_t most_stages = 3;

// The whole image's rows may take this many samples, which also bounds any one patch's.
constexpr double most_row_samples = 1 << 27;

int whole_quanta(double bins)
{
    return static_cast<int>(std::ceil(bins / row_quantum)) * row_quantum;
}

// How many resolution cells, across the track, a patch has for a run of pulses. A smooth
// run needs that many rows and a few more.
class cell_counter
{
public:
    explicit cell_counter(const problem& given) : d_turned(1)
    {
        const pyramid& image = given.image;
        const std::vector<staged_pulse>& pulses = given.block.pulses;
        const double frequency = std::max(given.band.high, -given.band.low);
        for (size_t first = 0; first < pulses.size(); first += stride) {
            const size_t last = std::min(first + stride, pulses.size() - 1);
            const staged_pulse& from = pulses[first];
            const staged_pulse& to = pulses[last];
            vec3 most;
            for (const vec3 middle :
                 { image.middle_at({ -1, -1, 0 }, {}),
                   image.middle_at({ -1, 1, 0 }, {}),
                   image.middle_at({ 1, -1, 0 }, {}),
                   image.middle_at({ 1, 1, 0 }, {}),
                   image.nearest_middle(from.tx, image.at(0).extent),
                   image.nearest_middle(from.rx, image.at(0).extent) }) {
                const vec3 place = image.position(middle);
                const vec3 turn = unit(place - to.tx) - unit(place - from.tx) +
                                  unit(place - to.rx) - unit(place - from.rx);
                most = greatest(most, magnitudes(image.slopes(turn)));
            }
            const vec3 each =
                frequency / static_cast<double>(std::max<size_t>(last - first, 1)) * most;
            for (size_t p = first; p < std::min(first + stride, pulses.size()); ++p)
                d_turned.push_back(d_turned.back() + each);
        }
    }

    double operator()(vec3 extent, int first_pulse, int end_pulse) const
    {
        return dot(extent, d_turned[end_pulse] - d_turned[first_pulse]);
    }

private:
    static constexpr size_t stride = 32; // Long enough that jitter does not count

    std::vector<vec3> d_turned;
};

struct costs {
    double factorized;
    double direct; // Of what the beam's edge leaves to that kernel

    double total() const { return factorized + direct; }
};

// Works out, for one block, what a chain of levels would cost and what its stages are.
class stage_builder
{
public:
    explicit stage_builder(const problem& given)
        : d_given(given),
          d_cells(given),
          d_beam(given.image, given.block),
          d_pulses(static_cast<int>(given.block.pulses.size())),
          d_spare_rows(1.5 - std::log10(given.error)),
          d_fewest_groups(fewest_groups())
    {
    }

    // In the time that a kernel takes for a pixel and a pulse. On both back ends.
    double direct_cost() const { return d_beam.within(0) * pixels() * d_pulses; }

    std::vector<int> cheapest_levels(double roughness) const
    {
        std::vector<int> best;
        double lowest = worthwhile * direct_cost();
        std::vector<std::vector<int>> chains(1);
        for (size_t next = 0; next < chains.size(); ++next) {
            const std::vector<int> chain = chains[next];
            const int below = chain.empty() ? d_given.image.levels() : chain.back();
            for (int level = 0; level < below && chain.size() < most_stages; ++level) {
                std::vector<int>& longer = chains.emplace_back(chain);
                longer.push_back(level);
                if (const double found = cost(estimate(longer, roughness)).total();
                    found < lowest) {
                    lowest = found;
                    best = longer;
                }
            }
        }
        return best;
    }

    factorization_plan build(const std::vector<int>& levels, double roughness) const
    {
        factorization_plan made;
        std::vector<int> rows(d_pulses);
        std::iota(rows.begin(), rows.end(), 0);
        std::vector<seam> seams;
        for (int p = 0; p <= d_pulses; ++p)
            seams.push_back({ p, p });
        const double error = d_given.error / static_cast<double>(levels.size());
        for (const int level : levels) {
            const skeleton_goal goal{ extent_of(level), d_given.band, error };
            made.stages.push_back(
                { level, 0, find_groups(rows, seams, goal, roughness) });
            rows.clear();
            seams.assign(1, {});
            for (group& each : made.stages.back().groups) {
                each.first_output = static_cast<int>(rows.size());
                rows.insert(
                    rows.end(), each.reduced.kept.begin(), each.reduced.kept.end());
                seams.push_back({ each.end_pulse, static_cast<int>(rows.size()) });
            }
        }
        size_rows(made);
        return made;
    }

    costs cost(const factorization_plan& made) const
    {
        std::vector<outline> stages;
        for (const stage& each : made.stages)
            stages.push_back({ each.level,
                               1.0 * each.rows(),
                               static_cast<double>(each.groups.size()) });
        return cost(stages);
    }

    double roughness_of(const stage& made) const
    {
        return made.rows() / (d_cells(extent_of(made.level), 0, d_pulses) +
                              d_spare_rows * static_cast<double>(made.groups.size()));
    }

    static constexpr double worthwhile = 0.8;

private:
    struct outline {
        int level;
        double rows;
        double groups;
    };

    // A place where one group may end and the next begin.
    struct seam {
        int pulse;
        int row;
    };

    vec3 extent_of(int level) const { return d_given.image.at(level).extent; }

    double pixels() const
    {
        const vec3 extent = d_given.image.whole().extent;
        return 4 * extent.x * extent.y;
    }

    // The beam's edge leaves a whole group to the direct kernel wherever it passes, and
    // each group has spare rows. This many groups make the sum of those costs least.
    int fewest_groups() const
    {
        const double spare = 2 * d_spare_rows * std::max(d_beam.within(0), 1e-9);
        return 1 + static_cast<int>(d_pulses * std::sqrt(d_beam.crossings() / spare));
    }

    double cells_a_group(double roughness) const
    {
        return std::max(most_kept / roughness - d_spare_rows, 1.0);
    }

    std::vector<outline> estimate(const std::vector<int>& levels, double roughness) const
    {
        std::vector<outline> stages;
        double rows = d_pulses;
        for (const int level : levels) {
            const double cells = d_cells(extent_of(level), 0, d_pulses);
            const double groups = std::max<double>(
                std::floor(cells / cells_a_group(roughness)) + 1, d_fewest_groups);
            rows = std::min(rows, roughness * (cells + d_spare_rows * groups));
            stages.push_back({ level, rows, std::min(groups, std::ceil(rows / 8)) });
        }
        return stages;
    }

    costs cost(const std::vector<outline>& stages) const
    {
        constexpr double a_converted_sample = 4;
        constexpr double a_multiply = 0.025;
        constexpr double a_shift = 30;
        constexpr double a_planned_row = 3000;
        constexpr double a_refined_sample = 1.5;
        const pyramid& image = d_given.image;
        const auto bins_of = [&](const level& cut) {
            return 2 * d_given.bounds.over(cut.extent) / d_given.format.step +
                   3 * row_taps;
        };
        const auto patches_of = [](const level& cut) {
            return static_cast<double>(cut.patches.size());
        };
        double rows = d_pulses;
        if (!(rows * bins_of(image.top()) <= most_row_samples))
            return { HUGE_VAL, 0 };
        double total = rows * bins_of(image.top()) * a_converted_sample;
        for (const outline& each : stages) {
            const level& cut = image.at(each.level);
            const double multiplies = 2 * (row_taps + 4 + each.rows / each.groups);
            const double patches =
                patches_of(cut) * d_beam.within(image.radius(cut.extent));
            total +=
                rows * (a_planned_row +
                        patches * (a_shift + bins_of(cut) * multiplies * a_multiply));
            rows = each.rows;
        }
        const level& leaves = image.at(stages.back().level);
        const double radius = image.radius(leaves.extent);
        const double reduced =
            std::max(d_beam.within(-radius) -
                         d_beam.crossings() * d_pulses / stages.back().groups / 2,
                     0.0);
        const double refined = patches_of(leaves) * bins_of(leaves) * refinement;
        return { total + reduced * rows * (pixels() + refined * a_refined_sample),
                 (d_beam.within(0) - reduced) * pixels() * d_pulses };
    }

    // Cuts the rows evenly into groups that should just fit, and reduces each.
    std::vector<group> find_groups(const std::vector<int>& rows,
                                   const std::vector<seam>& seams,
                                   const skeleton_goal& goal,
                                   double roughness) const
    {
        const auto cells = [&](size_t from, size_t to) {
            return d_cells(goal.extent, seams[from].pulse, seams[to].pulse);
        };
        const size_t last = seams.size() - 1;
        const double most = cells_a_group(roughness);
        const int longest = divide_up(d_pulses, d_fewest_groups);
        std::vector<size_t> cuts{ 0 };
        while (cuts.back() < last) {
            const size_t from = cuts.back();
            const double even =
                cells(from, last) / (std::floor(cells(from, last) / most) + 1);
            size_t to = from + 1;
            while (to < last && seams[to + 1].pulse - seams[from].pulse <= longest &&
                   (seams[to + 1].row - seams[from].row <= most_kept ||
                    (cells(from, to) <= even && cells(from, to + 1) <= most)))
                ++to;
            cuts.push_back(to);
        }

        std::vector<std::vector<group>> found(cuts.size() - 1);
        parallel_for(static_cast<int>(found.size()), d_given.threads, [&](int n) {
            reduce(rows, &seams[cuts[n]], &seams[cuts[n + 1]], goal, found[n]);
        });
        std::vector<group> groups;
        for (std::vector<group>& some : found)
            std::move(some.begin(), some.end(), std::back_inserter(groups));
        return groups;
    }

    // Halves a group until it fits, as the rows between two seams always do.
    void reduce(const std::vector<int>& rows,
                const seam* from,
                const seam* to,
                const skeleton_goal& goal,
                std::vector<group>& groups) const
    {
        const std::vector<int> members(rows.begin() + from->row, rows.begin() + to->row);
        if (auto found = find_skeleton(d_given.image, d_given.block, members, goal)) {
            groups.push_back({ from->pulse,
                               to->pulse,
                               from->row,
                               to->row - from->row,
                               0,
                               std::move(*found) });
        } else {
            const seam* middle = from + (to - from) / 2;
            reduce(rows, from, middle, goal, groups);
            reduce(rows, middle, to, goal, groups);
        }
    }

    // Each row holds all that the filters of the next stage can read.
    void size_rows(factorization_plan& made) const
    {
        const auto with_room = [&](int bins, double reach, int taps) {
            return whole_quanta(bins + 2 * reach / d_given.format.step + taps + 4);
        };
        const pyramid& image = d_given.image;
        int bins =
            with_room(0, d_given.leaf_reach(made.stages.back().level), row_taps + 2);
        for (size_t n = made.stages.size(); n-- > 0;) {
            stage& each = made.stages[n];
            const int outer = n > 0 ? made.stages[n - 1].level : image.levels() - 1;
            each.bins = bins;
            bins = with_room(
                bins, d_given.bounds.over(image.farthest(each.level, outer)), row_taps);
        }
        made.bins = bins;
    }

    const problem& d_given;
    cell_counter d_cells;
    beam_survey d_beam;
    int d_pulses;
    double d_spare_rows; // What a smooth group needs beyond its cells
    int d_fewest_groups;
};

} // namespace

double problem::leaf_reach(int level) const
{
    // A kernel's own bound on a tile has a term for the bend of range, too.
    const double radius = image.radius(image.at(0).extent);
    return bounds.over(image.at(level).extent) +
           radius * radius / (2 * std::max(bounds.nearest - radius, radius));
}

factorization_plan planner::plan(const problem& given)
{
    const stage_builder builder(given);
    factorization_plan best;
    double lowest = stage_builder::worthwhile * builder.direct_cost();
    constexpr int most_attempts = 3;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        const std::vector<int> levels = builder.cheapest_levels(d_roughness);
        if (levels.empty()) {
            // The track may grow smooth again.
            if (attempt == 0)
                d_roughness = std::max(0.9 * d_roughness, 1.0);
            break;
        }
        factorization_plan made = builder.build(levels, d_roughness);
        const double assumed = d_roughness;
        d_roughness = std::max(builder.roughness_of(made.stages.back()), 1.0);
        if (const costs cost = builder.cost(made); cost.total() < lowest) {
            lowest = cost.total();
            best = std::move(made);
            best.cost = cost.factorized;
        }
        if (d_roughness < 1.2 * assumed)
            break;
    }
    return best;
}

} // namespace gr::sar::bp::factorized

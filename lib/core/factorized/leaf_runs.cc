// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/leaf_runs.h"
#include "core/parallel.h"

#include <algorithm>

namespace gr::sar::bp::factorized {
namespace {

// Where nothing is reduced, leaves and runs only spare the work of what a pulse misses.
constexpr int direct_run = 256;

// Larger leaves share more of their oversampling, but every thread needs some.
int direct_leaf_level(const pyramid& image)
{
    constexpr size_t min_patches = 64;
    int level = image.levels() - 1;
    while (image.at(level).side > 4 * max_tile_side ||
           (image.at(level).side > max_tile_side &&
            image.at(level).patches.size() < min_patches))
        --level;
    return level;
}

// A pixel depends on the samples that the filters reach, and on those by which range
// walks within a group: a quarter of a wavelength for each row kept.
double margin_for(const problem& given, size_t stages, int conversion_taps)
{
    double coarsest = 0;
    for (const staged_pulse& pulse : given.block.pulses)
        coarsest = std::max(coarsest, given.block.filter->factor / pulse.bins_per_metre);
    const double margin_per_stage =
        (0.5 * row_taps + 1) * given.format.step + 0.5 * max_kept_rows / given.band.high;
    return (0.5 * conversion_taps + 1) * coarsest +
           static_cast<double>(stages + 1) * margin_per_stage;
}

} // namespace

leaf_runs::leaf_runs(const problem& given,
                     const std::vector<stage>& stages,
                     int conversion_taps)
    : d_image(given.image),
      d_leaf_level(stages.empty() ? direct_leaf_level(d_image) : stages.back().level),
      d_zone_level(stages.empty() ? d_image.levels() - 1 : stages.back().zone_level),
      d_runs(d_image.at(d_zone_level).patches.size())
{
    for (size_t zone = 0; zone < d_runs.size(); ++zone) {
        if (stages.empty())
            for (int first = 0; first < given.pulses(); first += direct_run)
                d_runs[zone].push_back(
                    { { first, std::min(first + direct_run, given.pulses()) }, {} });
        else
            for (const group& each : stages.back().zones[zone])
                d_runs[zone].push_back({ { each.first_pulse, each.end_pulse }, {} });
    }
    survey(given, margin_for(given, stages.size(), conversion_taps));
}

void leaf_runs::survey(const problem& given, double margin)
{
    const std::vector<double> travel = swath_travel(given);
    const int top = d_image.levels() - 1;
    d_is_all_whole =
        coverage(d_image, top, 0, top, given.block, { 0, given.pulses() }, travel, margin)
            .is_all_whole();
    if (d_is_all_whole)
        return;
    std::vector<std::pair<int, surveyed_run*>> all;
    for (size_t zone = 0; zone < d_runs.size(); ++zone)
        for (surveyed_run& run : d_runs[zone])
            all.emplace_back(static_cast<int>(zone), &run);
    parallel_for(static_cast<int>(all.size()), given.threads, [&](int n) {
        const auto [zone, run] = all[n];
        run->leaves = { d_image,     d_zone_level, zone,   d_leaf_level,
                        given.block, run->pulses,  travel, margin };
    });
    d_is_all_whole = std::all_of(all.begin(), all.end(), [](const auto& each) {
        return each.second->leaves.is_all_whole();
    });
}

bool leaf_runs::is_wanted(int level, int index, int pulse) const
{
    if (d_is_all_whole)
        return true;
    const auto is_whole = [&](int leaf) {
        const std::vector<surveyed_run>& runs = in_zone(zone_of(leaf));
        return std::partition_point(
                   runs.begin(),
                   runs.end(),
                   [&](const surveyed_run& run) { return run.pulses.end <= pulse; })
                   ->leaves.at(leaf) == cover::whole;
    };
    // Most often the first leaf settles it.
    bool wanted = is_whole(d_image.holder(level, index, d_leaf_level));
    if (!wanted)
        d_image.for_each_inside(level, index, d_leaf_level, [&](int leaf) {
            wanted = wanted || is_whole(leaf);
        });
    return wanted;
}

} // namespace gr::sar::bp::factorized

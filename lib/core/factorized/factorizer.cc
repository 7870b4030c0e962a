// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/factorizer.h"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <utility>

namespace gr::sar::bp::factorized {
namespace {

// How far below the goal each source of error is held, in dB.
constexpr double skeleton_margin = 5; // at the worst place; the mean is 10 dB lower still
constexpr double converter_margin = 15;
constexpr double leakage_margin = 10;
constexpr double leaf_margin = 6; // at the worst pixel; the mean is 10 dB lower still

// A GPU's fastest kernels err by about -63 dB, for which the skeletons make room.
constexpr double highest_rounded_goal = 55;
constexpr double rounding_margin = 3;

// A window gains the direct method's defaults 7 dB, and this method less. With this goal
// it is still the more accurate.
constexpr double min_automatic_goal = 53;

// What is outside the image leaks into it this far below the goal.
constexpr double darkness_margin = 14;

double power_of(double decibels) { return std::pow(10, -decibels / 10); }

// The band's share of the rows' sample rate. The kernels' cubic then errs by 7 dB or more
// below the goal, and each filter of row_taps by 12 dB or more.
double row_occupancy(double goal)
{
    return std::min(0.5 * std::exp2((50 - goal) / 30), 0.6);
}

// For the direct kernel's share. Lagrange's cubic then gives 77 dB, beyond any goal.
backprojection_options with_exact_interpolation(backprojection_options wanted)
{
    constexpr double min_bins_per_cell = 8;
    wanted.interpolation = interpolation::cubic;
    wanted.oversampling = std::max(wanted.oversampling, min_bins_per_cell);
    return wanted;
}

// The dB that linear interpolation keeps of a flat band. The oversampler adds 4.
double direct_accuracy(const oversampler& filter)
{
    const double bins_per_cell = filter.factor / filter.occupancy;
    return (filter.factor > 1 ? 46 : 42) + 40 * std::log10(bins_per_cell / 8);
}

// Whether a block that falls back may be interpolated linearly. An oversampler undoes the
// droop, which leaves a mean square of (pi f)^4 / 720 at f times half the sample rate.
bool linear_keeps(double goal, const oversampler& filter)
{
    constexpr double margin = 4.5; // A few pixels may all lie badly between the bins.
    const double edge = std::pow(pi * filter.occupancy / filter.factor, 4);
    return filter.occupancy > 0 &&
           edge / 5 / (filter.factor > 1 ? 720 : 120) <= power_of(goal + margin);
}

constexpr int default_block_pulses = 2048;

// The share of the direct kernel's time that a plan must promise to stay under.
constexpr double max_cost_ratio = 0.8;

const prices& prices_of(backend where)
{
    return where == backend::cuda ? gpu_prices : cpu_prices;
}

// Whether the direct method takes longer than the least that planning can.
bool could_gain(const prices& price, double pixels, double pulses)
{
    return max_cost_ratio * price.direct_pair * pixels * pulses >
           price.planned_block + price.planned_row * pulses;
}

// How many pixels a pulse of the block lights.
double lit_pixels(const pyramid& image, const pulse_block& block)
{
    return (block.lit ? block.lit->lit_share : 1) * image.pixels(image.levels() - 1, 0);
}

// Why no block could gain, or null.
const char* fallback_reason_for(const grid& pixels, const backprojection_options& options)
{
    size_t min_pixels = options.min_factorized_pixels;
    if (min_pixels == 0 && options.backend == backend::cuda)
        min_pixels = 1'000'000;
    if (options.backend == backend::reference)
        return "the reference back end has no other";
    if (pixels.points())
        return "arbitrary points have no patches";
    return pixels.size() < min_pixels ? "the image is too small to gain" : nullptr;
}

// Why a block's plan has no stages, where the first filter has so many \p taps.
const char* fallback_reason_for(const pulse_block& block, int taps, const planner& tried)
{
    if (block.filter->occupancy == 0)
        return "the profiles' bandwidth is not known";
    if (taps == 0)
        return "the profiles' spectrum fills their sample rate";
    if (tried.is_track_rough())
        return "the track is too rough to gain";
    return "the image is too small or too near, or the pulses too few or too far apart, "
           "to gain";
}

} // namespace

backprojection_options
settled(const grid& pixels, backprojection_options wanted, const warning_handler& warn)
{
    const char* fallback_reason = fallback_reason_for(pixels, wanted);
    if (wanted.method == method::automatic) {
        const backprojection_options defaults;
        if (fallback_reason != nullptr ||
            !could_gain(prices_of(wanted.backend),
                        static_cast<double>(pixels.size()),
                        tuned(wanted).block_pulses) ||
            wanted.precision != defaults.precision ||
            wanted.interpolation != defaults.interpolation ||
            wanted.oversampling != defaults.oversampling)
            wanted.method = method::direct;
        wanted.error_goal = std::max(wanted.error_goal, min_automatic_goal);
    } else if (wanted.method == method::factorized && fallback_reason != nullptr) {
        wanted = with_exact_interpolation(wanted);
        wanted.method = method::direct;
        if (warn)
            warn(fmt::format("the direct kernel does all the work, because {}",
                             fallback_reason));
    } else if (wanted.method == method::factorized) {
        wanted.oversampling = tuned(wanted).oversampling;
    }
    return wanted;
}

backprojection_options tuned(backprojection_options wanted)
{
    wanted = with_exact_interpolation(wanted);
    // Longer blocks leave fewer rows, as each group needs a few more than its share.
    if (wanted.block_pulses == 0)
        wanted.block_pulses = default_block_pulses;
    // They only plan, and a plan is done before many more could be woken.
    if (wanted.threads == 0 && wanted.backend == backend::cuda)
        wanted.threads = std::min(omp_get_max_threads(), 16);
    return wanted;
}

factorizer::factorizer(const scene_view& scene,
                       const backprojection_options& options,
                       warning_handler warn)
    : d_prices(prices_of(options.backend)),
      d_image(scene, d_prices.min_leaf_side),
      d_goal(options.error_goal),
      d_may_round(options.backend == backend::cuda && d_goal <= highest_rounded_goal),
      d_threads(options.threads),
      d_counts_planning(options.min_factorized_pixels == 0),
      d_warn(std::move(warn)),
      d_meter(power_of(d_goal + leakage_margin), d_threads),
      d_filters{ {},
                 design_shifter(row_occupancy(d_goal), row_taps),
                 design_refiner(row_occupancy(d_goal)) },
      d_warned_direct(options.method == method::automatic)
{
}

void factorizer::restart()
{
    d_planner = {};
    d_min_energy = 0;
    d_shortfall = 0;
}

double factorizer::leaf_tolerance() const
{
    return std::sqrt(power_of(d_goal + leaf_margin));
}

void factorizer::design_converter(double occupancy)
{
    if (occupancy != std::exchange(d_converter_occupancy, occupancy))
        d_filters.converter =
            design_shifter(occupancy, taps_for(occupancy, d_goal + converter_margin));
}

// So that planning a stripmap costs its dwell, and not its length.
std::optional<pyramid> factorizer::lit_part(const pulse_block& block) const
{
    if (!block.lit)
        return {};
    return pyramid(scene(), d_prices.min_leaf_side, block.lit->box);
}

problem
factorizer::pose(const pyramid& image, const pulse_block& block, double occupancy) const
{
    interval band{ HUGE_VAL, -HUGE_VAL };
    for (const staged_pulse& pulse : block.pulses) {
        const double half = 0.5 * occupancy * pulse.bins_per_metre / block.filter->factor;
        band = { std::min(band.low, pulse.turns_per_metre - half),
                 std::max(band.high, pulse.turns_per_metre + half) };
    }
    return { image,
             block,
             d_prices,
             image.bounds(block),
             { row_occupancy(d_goal) / (band.high - band.low),
               (band.low + band.high) / 2 },
             band,
             power_of(d_goal + skeleton_margin + (d_may_round ? rounding_margin : 0)),
             d_threads,
             block.lit && d_counts_planning ? d_prices.listed_group : 0 };
}

const schedule& factorizer::prepare(const pulse_block& block,
                                    const sample_fetcher& fetch,
                                    size_t step_samples)
{
    const bool has_band = block.filter->occupancy > 0;
    const spectrum_reading found =
        has_band ? d_meter.read(block, fetch) : spectrum_reading{ 1, 0 };
    design_converter(found.occupancy);
    const std::optional<pyramid> part = lit_part(block);
    const problem given = pose(part ? *part : d_image, block, found.occupancy);
    const int taps = d_filters.converter.taps;
    const factorization_plan plan =
        taps > 0 ? d_planner.plan(given, max_cost_ratio, d_counts_planning)
                 : factorization_plan{};
    d_schedule = make_schedule(given, plan, taps, step_samples, std::move(d_schedule));

    d_factorized_pairs += d_schedule.factorized_pairs;
    d_reduced_pairs += d_schedule.reduced_pairs;
    count_direct(d_schedule.direct_pairs,
                 plan.stages.empty()
                     ? fallback_reason_for(block, taps, d_planner)
                     : "the edge of the beam, the swath or a dwell crosses those pixels");
    d_min_energy += power_of(darkness_margin) * found.power * d_schedule.factorized_pairs;
    return d_schedule;
}

std::optional<interpolation> factorizer::fallback_interpolation(const pulse_block& block,
                                                                interpolation wanted)
{
    const oversampler& filter = *block.filter;
    const bool linear = wanted == interpolation::linear && linear_keeps(d_goal, filter);
    const int taps =
        filter.occupancy > 0 ? taps_for(filter.occupancy, d_goal + converter_margin) : 0;
    const double budget =
        max_cost_ratio * (linear && d_counts_planning ? d_prices.direct_pair : 1);
    const std::optional<pyramid> part = lit_part(block);
    const pyramid& image = part ? *part : d_image;
    planner trial;
    if (taps > 0 && trial.foresees_gain(
                        pose(image, block, filter.occupancy), budget, d_counts_planning))
        return {};
    count_direct(lit_pixels(image, block) * static_cast<double>(block.pulses.size()),
                 fallback_reason_for(block, taps, trial));
    return linear ? interpolation::linear : interpolation::cubic;
}

void factorizer::count_direct(double pairs, const char* fallback_reason)
{
    d_direct_pairs += pairs;
    constexpr double max_silent_share = 0.1;
    const double share = 1 - statistics().share;
    if (d_warn && d_direct_pairs > 0 && share > max_silent_share &&
        !std::exchange(d_warned_direct, true))
        d_warn(fmt::format(
            "the direct kernel has done {:.0f}% of the work so far, because {}",
            100 * share,
            fallback_reason));
}

sar::factorization factorizer::statistics() const
{
    const double all = d_factorized_pairs + d_direct_pairs;
    if (all == 0)
        return {};
    return { d_factorized_pairs / all,
             all / (d_reduced_pairs + d_direct_pairs),
             d_shortfall };
}

void factorizer::audit(double energy)
{
    d_shortfall = std::max(10 * std::log10(d_min_energy / (energy + 1e-300)), 0.0);
    if (d_warn && d_shortfall > 0 && !std::exchange(d_warned_dark, true))
        d_warn(fmt::format("the image is so much darker than the echoes from outside it "
                           "that it may miss its error goal by {:.0f} dB; "
                           "raise the goal, or use the direct method",
                           std::ceil(d_shortfall)));
}

bool factorizer::beats_direct(const pulse_block& block, int threads) const
{
    constexpr double typical_margin = 5; // dB by which the error is below the goal

    const auto pulses = static_cast<double>(block.pulses.size());
    const oversampler& filter = *block.filter;
    const std::optional<pyramid> part = lit_part(block);
    const pyramid& image = part ? *part : d_image;
    if (!could_gain(d_prices, lit_pixels(image, block), pulses) ||
        filter.occupancy == 0 || direct_accuracy(filter) > d_goal + typical_margin)
        return false;

    const int taps = taps_for(filter.occupancy, d_goal + converter_margin);
    problem given = pose(image, block, filter.occupancy);
    given.threads = threads;
    const double budget = max_cost_ratio * d_prices.direct_pair;
    const factorization_plan plan =
        taps > 0 ? planner().plan(given, budget, true) : factorization_plan{};
    if (plan.stages.empty())
        return false;
    const schedule jobs = make_schedule(given, plan, taps, size_t{ 1 } << 25, {});
    return plan.cost + jobs.direct_pairs <
           budget * (jobs.factorized_pairs + jobs.direct_pairs);
}

} // namespace gr::sar::bp::factorized

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/focus/range_error.h"
#include "core/focus/series.h"

#include <numeric>

namespace gr::sar::focusing {
namespace {

constexpr size_t sharpened_pixels = 2048;
constexpr int matched_pixels = 256;
constexpr int phase_iterations = 15;
constexpr int smooth_reach = 3;    // Pulses
constexpr double converged = 1.03; // A round that sharpens less is the last
constexpr int max_rounds = 16;
constexpr int max_unproven_rounds = 3;
constexpr double trials_per_cell = 2.5;

//! Where the magnitudes peak, in trials from the middle one.
double best_trial(const series& powers)
{
    const auto at = std::max_element(powers.begin(), powers.end());
    if (*at == 0)
        return 0;
    const auto whole = static_cast<double>(at - powers.begin() - match_step::reach);
    if (at == powers.begin() || at + 1 == powers.end())
        return whole;
    const double before = std::sqrt(at[-1]);
    const double after = std::sqrt(at[1]);
    return whole + 0.5 * (before - after) / (before - 2 * std::sqrt(*at) + after);
}

//! The median of each value and those within \p reach of it.
series running_median(const series& values, int reach)
{
    const auto count = static_cast<int>(values.size());
    series medians;
    for (int n = 0; n < count; ++n)
        medians.push_back(median({ values.begin() + std::max(n - reach, 0),
                                   values.begin() + std::min(n + reach + 1, count) }));
    return medians;
}

//! The phase of \p turns, given roughly how much it grows from each to the next.
series unwrapped_along(const phasors& turns, const series& rates)
{
    series phase(turns.size());
    std::partial_sum(rates.begin(), rates.end(), phase.begin() + 1);
    phasors left;
    for (size_t n = 0; n < turns.size(); ++n)
        left.push_back(turns[n] * std::polar(1.0, -phase[n]));
    const series slow = unwrapped_phase(smoothed(left, 2.5));
    for (size_t n = 0; n < turns.size(); ++n)
        phase[n] += slow[n] + wrapped(std::arg(left[n]) - slow[n]);
    return phase;
}

//! The rate may pass pi a pulse, and the noise may be a radian.
series unwrapped_through_noise(const phasors& turns)
{
    phasors steps;
    for (size_t n = 1; n < turns.size(); ++n)
        steps.push_back(turns[n] * std::conj(turns[n - 1]));
    const series rough = unwrapped_along(turns, unwrapped_phase(smoothed(steps, 6)));

    // Longer steps give a finer rate, and their median ignores a slipped turn.
    series rates;
    for (size_t n = 0; n < steps.size(); ++n) {
        const size_t first = std::clamp<size_t>(n, 1, steps.size() - 2) - 1;
        rates.push_back((rough[first + 3] - rough[first]) / 3);
    }
    return unwrapped_along(turns, smoothed(running_median(rates, 12), 3));
}

//! Noise can pass for a slipped turn close by, but not over a longer stretch.
void remove_slips(series& phase)
{
    constexpr int reach = 14;
    const auto count = static_cast<int>(phase.size());
    series distances(reach - 2);
    std::iota(distances.begin(), distances.end(), 2.5);
    series steps(count);
    series across(distances.size());
    for (int n = reach; n <= count - reach; ++n) {
        for (int k = 2; k < reach; ++k)
            across[k - 2] = phase[n + k] - phase[n - 1 - k];
        steps[n] = straight_line(distances, across)(0);
    }
    double slipped = 0;
    for (int n = reach; n < count; ++n) {
        const auto is_larger = [&](double other) {
            return std::abs(other) > std::abs(steps[n]);
        };
        if (std::abs(steps[n]) > 1.2 * pi &&
            std::none_of(steps.begin() + n - reach, steps.begin() + n + reach, is_larger))
            slipped += std::copysign(2 * pi, steps[n]);
        phase[n] -= slipped;
    }
}

//! Each pulse's best trial, where its neighbours bear it out, and otherwise NaN.
series credible_trials(const std::vector<sample>& matches)
{
    const auto count = static_cast<int>(matches.size()) / match_step::trials;
    series best;
    for (int n = 0; n < count; ++n) {
        series powers(match_step::trials);
        for (int near = std::max(n - 2, 0); near < std::min(n + 3, count); ++near)
            for (int trial = 0; trial < match_step::trials; ++trial)
                powers[trial] += power_of(matches[near * match_step::trials + trial]);
        best.push_back(best_trial(powers));
    }
    series trend = running_median(best, 12);
    series agrees;
    for (int n = 0; n < count; ++n)
        agrees.push_back(std::abs(best[n] - trend[n]) < trials_per_cell / 2 ? 1 : 0);
    const series agreement = smoothed(agrees, 12);
    for (int n = 0; n < count; ++n)
        trend[n] = agreement[n] > 0.8 ? trend[n] : NAN;
    return trend;
}

//! Adds whole turns to \p phase until it is near \p rough, which is in radians too, or
//! NaN.
void count_turns(series& phase, const series& rough, double tolerance, bool is_free)
{
    series numbers;
    series gap;
    for (size_t n = 0; n < phase.size(); ++n) {
        if (!std::isnan(rough[n])) {
            numbers.push_back(static_cast<double>(n));
            gap.push_back(rough[n] - phase[n]);
        }
    }
    if (2 * numbers.size() < phase.size())
        return;
    const double rate = 2 * pi * std::round(straight_line(numbers, gap).slope / (2 * pi));
    gap.assign(phase.size(), gap.front() - rate * numbers.front());
    for (size_t n = 0; n < phase.size(); ++n) {
        phase[n] += rate * static_cast<double>(n);
        gap[n] =
            std::isnan(rough[n]) ? gap[std::max<size_t>(n, 1) - 1] : rough[n] - phase[n];
    }

    // Phase alone is the finer measure, unless the profiles show that it is wrong.
    const double offset = is_free ? median(gap) : 0;
    const series slow = smoothed(gap, 8);
    if (std::none_of(slow.begin(), slow.end(), [&](double each) {
            return std::abs(each - offset) > tolerance;
        }))
        return;
    gap = smoothed(gap, 2);
    for (size_t n = 0; n < phase.size(); ++n)
        phase[n] += 2 * pi * std::round((gap[n] - offset) / (2 * pi));
}

//! Takes from \p ranges what a shift of the scene would give.
void remove_shift(series& ranges, const aperture& pulses, const survey& image)
{
    const auto [towards, across] =
        image.axes(pulses.look(pulses.size() / 2, image.center()));
    series sideways;
    for (int n = 0; n < pulses.size(); ++n)
        sideways.push_back(dot(pulses.look(n, image.center()), across));
    const straight_line shift(sideways, ranges);
    for (size_t n = 0; n < ranges.size(); ++n)
        ranges[n] -= shift(sideways[n]);
}

} // namespace

range_estimator::residuals
range_estimator::measure(aperture& pulses, survey& image, strips which, bool is_start)
{
    work_queue& queue = pulses.queue();
    const std::vector<bright_pixel> bright = image.brightest(sharpened_pixels, which);
    std::vector<vec3> points;
    std::vector<size_t> numbers;
    for (const bright_pixel& each : bright) {
        points.push_back(each.position);
        numbers.push_back(each.number);
    }
    const int count = static_cast<int>(points.size());
    const int waiting = pulses.waiting();
    const auto scale = static_cast<float>(1 / std::sqrt(bright.at(0).power));
    const echo_step sampled =
        pulses.echoes(pulses.settled(), points, scale, std::min(count, matched_pixels));

    std::vector<sample> turns(waiting, { 1, 0 });
    turned_echoes of{
        sampled.echoes, waiting, count, d_turns.upload(queue, turns), {}, {}
    };
    of.partial_sums = d_partial_sums.reserve(queue, points.size() * of.runs());
    of.pixels = d_pixels.reserve(queue, count);
    sample* pulls = d_pulls.reserve(queue, waiting);
    const pixel_step sum{
        of, image.settled_image(), d_numbers.upload(queue, numbers), scale
    };
    for (int iteration = 0; iteration <= phase_iterations; ++iteration) {
        if (iteration > 0) {
            queue.run(waiting, pull_step{ of, pulls });
            queue.run(divide_up(waiting, turn_step::run),
                      turn_step{ of, pulls, is_start ? smooth_reach : 0 });
        }
        queue.run(of.runs(), partial_sum_step{ of });
        queue.run(divide_up(count, pixel_step::run), sum);
    }

    queue.copy(turns.data(), of.turns, turns.size());
    queue.wait();
    residuals found;
    for (const sample turn : turns)
        found.phase.push_back(std::atan2(turn.y, turn.x));
    if (is_start)
        return found;

    const double spacing = pulses.cell() / trials_per_cell;
    std::vector<sample> matches(static_cast<size_t>(waiting) * match_step::trials);
    sample* queued = d_matches.reserve(queue, matches.size());
    queue.run(waiting,
              match_step{ of,
                          sampled.profiles,
                          sampled.bins,
                          sampled.placed,
                          sampled.places,
                          spacing,
                          queued });
    queue.copy(matches.data(), queued, matches.size());
    queue.wait();

    const series trials = credible_trials(matches);
    for (int n = 0; n < waiting; ++n) {
        found.range.push_back(trials[n] * spacing);
        // A pulse that is so far out took its turn from the wrong bins.
        if (std::abs(trials[n]) > trials_per_cell / 2) {
            const int trial =
                match_step::reach + static_cast<int>(std::lround(trials[n]));
            const sample match = matches[n * match_step::trials + trial];
            found.phase[n] = -std::atan2(match.y, match.x);
        }
    }
    return found;
}

void range_estimator::apply(const residuals& found, aperture& pulses, const survey& image)
{
    // A few settled pulses lead in, so that the waiting ones go on from their turns.
    const int lead = std::min(pulses.settled(), 32);
    const int first = pulses.settled() - lead;
    std::vector<vec3> looks;
    series before;
    phasors turns;
    series rough;
    for (int n = first; n < pulses.size(); ++n) {
        const int waiting = n - pulses.settled();
        looks.push_back(pulses.look(n, image.center()));
        before.push_back(dot(looks.back(), pulses.corrections[n]));
        const double phase = pulses.wavenumber(n) * before.back();
        turns.push_back(
            std::polar(1.0, phase + (waiting < 0 ? 0 : found.phase[waiting])));
        const double farther = waiting < 0           ? 0
                               : found.range.empty() ? NAN
                                                     : found.range[waiting];
        rough.push_back(phase + pulses.wavenumber(n) * farther);
    }
    series ranges = unwrapped_through_noise(turns);
    if (!found.range.empty())
        remove_slips(ranges);
    if (lead > 0) {
        const double whole =
            2 * pi * std::round((rough[lead - 1] - ranges[lead - 1]) / (2 * pi));
        for (double& each : ranges)
            each += whole;
    }
    if (!found.range.empty())
        count_turns(
            ranges, rough, 0.25 * pulses.cell() * pulses.wavenumber(first), lead == 0);
    for (int n = first; n < pulses.size(); ++n)
        ranges[n - first] /= pulses.wavenumber(n);
    if (lead == 0)
        remove_shift(ranges, pulses, image);

    for (int n = pulses.settled(); n < pulses.size(); ++n) {
        const vec3 look = looks[n - first];
        const double change = ranges[n - first] - before[n - first];
        pulses.corrections[n] = pulses.corrections[n] + change / dot(look, look) * look;
    }
}

void range_estimator::follow(aperture& pulses, survey& image)
{
    apply(measure(pulses, image, strips::all, true), pulses, image);
    image.form(pulses);
}

bool range_estimator::focus(aperture& pulses, survey& image, bool is_start)
{
    const std::vector<vec3> original = pulses.corrections;
    const double held_out = image.sharpness(strips::held_out);
    const double whole = image.sharpness();
    const double share = static_cast<double>(pulses.waiting()) / pulses.size();
    const double proof = 1 + 0.1 * std::sqrt(share);

    bool is_proven = false;
    for (int round = 0; round < (is_proven ? max_rounds : max_unproven_rounds); ++round) {
        const strips used = is_proven ? strips::all : strips::fitted;
        const double last = image.sharpness();
        apply(measure(pulses, image, used, is_start), pulses, image);
        image.form(pulses);
        // A lone reflector proves itself, as no phases could gather so much from speckle.
        const bool is_beyond_speckle =
            image.prominence(image.peak()) > 2.0 * pulses.size();
        is_proven = is_proven || image.sharpness(strips::held_out) > proof * held_out ||
                    (is_beyond_speckle && image.sharpness() > proof * whole);
        // In a stream, half of these pulses will get another round anyway.
        if (is_proven && (is_start || pulses.settled() > 0))
            break;
        // The first round with every strip must come, however little the last one gained.
        if (image.sharpness() < (is_proven ? converged : proof) * last &&
            !(is_proven && used == strips::fitted))
            break;
    }
    if (is_proven && image.sharpness() > whole)
        return true;
    pulses.corrections = original;
    return false;
}

} // namespace gr::sar::focusing

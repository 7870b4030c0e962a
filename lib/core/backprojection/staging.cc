// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/staging.h"

#include "core/require.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace gr::sar::bp {

// The bins of a profile that the scene can reach.
struct staging_engine::placement {
    staged_pulse staged;
    std::shared_ptr<const oversampler> filter;
    int first;
    int intervals;

    int halo() const { return filter->factor == 1 ? profile_padding : filter->taps / 2; }
    int coarse() const { return intervals + 1 + 2 * halo(); }
    int fine() const { return staged.bins + 2 * profile_padding; }

    void append_to(pulse_block& block) const
    {
        staged_pulse& added = block.pulses.emplace_back(staged);
        added.coarse_offset = block.coarse_samples + halo() - filter->lead();
        added.offset = block.fine_samples + profile_padding;
        block.filter = filter;
        block.coarse_samples += coarse();
        block.fine_samples += fine();
        block.bistatic |= staged.tx != staged.rx;
        block.gated |= staged.cone.gates();
    }
};

staging_engine::staging_engine(const engine_context& context, int default_block_pulses)
    : accumulator(context.queue, context.pixels.size()),
      d_scene(context.pixels),
      d_options(context.options),
      d_factorized(factorized::tuned(context.options)),
      d_method(context.options.method),
      d_direct_oversamplers(d_options),
      d_factorized_oversamplers(d_factorized),
      d_warn(context.warn)
{
    if (d_options.block_pulses == 0)
        d_options.block_pulses = default_block_pulses;
    allow_pulses_of(16384);
}

const backprojection_options& staging_engine::in_use() const
{
    return d_method == method::direct ? d_options : d_factorized;
}

oversampler_cache& staging_engine::oversamplers()
{
    return d_method == method::direct ? d_direct_oversamplers : d_factorized_oversamplers;
}

method staging_engine::method() const
{
    return d_method == method::factorized ? method::factorized : method::direct;
}

void staging_engine::allow_pulses_of(int bins)
{
    constexpr int max_padding = 256;
    d_pulse_allowance = bins + max_padding;
}

complex* staging_engine::settled_sum()
{
    flush();
    settle();
    return present_sum();
}

void staging_engine::illuminate(const grid& pixels,
                                const std::shared_ptr<const illumination>& light)
{
    if (d_weights) {
        d_weights->leave(settled_sum());
        queue().wait();
        d_weights.reset();
    }
    if (light) {
        flush();
        d_weights.emplace(pixels, light, queue());
    }
}

double staging_engine::prepare_weights(int64_t index)
{
    const double weight = d_weights->pulse_weight(index);
    if (weight != 0 && !d_weights->is_ready())
        d_weights->enter(settled_sum());
    return weight;
}

bool staging_engine::find_lit(pulse_block& block) const
{
    block.lit = d_weights ? d_weights->lit_by(block) : nullptr;
    return !block.lit || !block.lit->listed.empty();
}

const complex* staging_engine::sum()
{
    complex* pixels = settled_sum();
    if (d_weights)
        d_weights->leave(pixels);
    if (!std::exchange(d_is_audited, true))
        factorizer()->audit(energy());
    return pixels;
}

void staging_engine::assign(const complex* pixels)
{
    flush();
    settle();
    if (d_weights) {
        queue().wait(); // It may still be weighting the old sum.
        d_weights->forget();
    }
    replace_sum(pixels);
    d_is_audited = true;
    d_is_factorizing = false;
    if (may_factorize())
        factorizer()->restart();
}

void staging_engine::move_to(const grid& pixels)
{
    flush();
    settle();
    d_scene = bp::scene(pixels);
    scene_moved();
    if (may_factorize())
        factorizer()->move_to(d_scene.view());
}

factorization staging_engine::factorization() const
{
    settle();
    return may_factorize() ? factorizer()->statistics() : sar::factorization{};
}

void staging_engine::plan_for(const std::vector<pulse>& profiles, int bins)
{
    if (d_options.method != method::automatic)
        return;
    flush();
    d_method = method::automatic;
    pulse_block first;
    for (size_t n = first_typical(profiles); n < profiles.size(); ++n) {
        const std::optional<placement> next = place(profiles[n], bins);
        if (next && !first.pulses.empty() && !has_room(first, *next))
            break;
        if (next)
            next->append_to(first);
    }
    if (!first.pulses.empty() && find_lit(first))
        d_method = is_worth_factorizing(first) ? method::factorized : method::direct;
}

// Where pixels have dwells, the block that says most is amid the pulses that light any.
// A few of those at one end say nothing.
size_t staging_engine::first_typical(const std::vector<pulse>& profiles) const
{
    if (!d_weights)
        return 0;
    const auto lights = [&](const pulse& p) {
        return d_weights->pulse_weight(p.index) != 0;
    };
    const auto first = std::find_if(profiles.begin(), profiles.end(), lights);
    const auto lit = static_cast<size_t>(std::count_if(first, profiles.end(), lights));
    const size_t wanted = std::min<size_t>(block_pulses(), profiles.size());
    return lit < wanted ? profiles.size() : first - profiles.begin() + (lit - wanted) / 2;
}

bool staging_engine::is_worth_factorizing(const pulse_block& block)
{
    settle();
    // A larger team than this thread's usual one would have to start, and new threads
    // wait while the image's pages are mapped.
    return factorizer()->beats_direct(block, queue().threads());
}

// Nothing if the block is to be factorized.
std::optional<interpolation>
staging_engine::direct_interpolation(const pulse_block& block)
{
    if (d_method == method::automatic && is_worth_factorizing(block))
        d_method = method::factorized;
    if (d_method != method::factorized)
        return d_options.interpolation;
    if (d_is_factorizing || d_options.method == method::automatic)
        return {};
    settle();
    return factorizer()->fallback_interpolation(block, d_options.interpolation);
}

void staging_engine::flush()
{
    if (d_block.pulses.empty())
        return;
    gather();
    pulse_block block = std::exchange(d_block, {});
    if (!find_lit(block))
        return;
    const std::optional<interpolation> direct = direct_interpolation(block);
    block.factorized = !direct;
    block.cubic = direct != interpolation::linear;
    d_is_factorizing |= block.factorized;
    d_is_audited &= !block.factorized;
    if (d_method != method::direct && !block.cubic)
        block.filter = d_direct_oversamplers.for_occupancy(block.filter->occupancy);
    process(block);
}

void staging_engine::gather()
{
    if (!d_parts.empty())
        queue().run(static_cast<int>(d_parts.size()),
                    gather_step{ d_queued_parts.upload(queue(), d_parts) });
    d_parts.clear();
}

std::optional<staging_engine::placement> staging_engine::place(const pulse& described,
                                                               int bins)
{
    staged_pulse staged{};
    staged.tx = described.tx - d_scene.view().centre;
    staged.rx = described.rx - d_scene.view().centre;
    staged.cone = beam(described, d_options.beamwidth);
    staged.share = d_weights ? d_weights->share_of(described.index) : 0;

    const interval out = d_scene.distances_from(staged.tx);
    const interval back = d_scene.distances_from(staged.rx);
    const auto bin_at = [&](double round_trip) {
        return (round_trip / 2 - described.ref_range - described.first) / described.step;
    };
    const double spare_bins = spare_bins_for(described);
    const double low = std::max(bin_at(out.low + back.low) - spare_bins, 0.0);
    const double high = std::min(bin_at(out.high + back.high) + spare_bins, bins - 1.0);
    if (!(high - low >= 1))
        return {};
    const int first = static_cast<int>(low);
    const int intervals = static_cast<int>(high) - first;

    const auto& filter = oversamplers().for_pulse(described);
    const double first_range =
        described.first + (first - swath_margin / filter->factor) * described.step;
    staged.near_range = described.ref_range + first_range;
    staged.bins_per_metre = filter->factor / described.step;
    staged.turns_per_metre = 2 * described.carrier / speed_of_light;
    staged.near_turns = wrap(staged.turns_per_metre * first_range);
    staged.bins = intervals * filter->factor + 1;
    require(
        staged.bins <= collection::max_samples, // so that a float holds a bin's number
        "pulse {}: the image spans {} oversampled bins, and the limit is {}; use less "
        "oversampling or a smaller image",
        described.index,
        staged.bins,
        collection::max_samples);
    warn_if_float_fails(staged, out.high);
    return placement{ staged, filter, first, intervals };
}

bool staging_engine::has_room(const pulse_block& block, const placement& next) const
{
    constexpr int64_t typical_factor = 8;
    return next.filter == block.filter &&
           static_cast<int>(block.pulses.size()) < block_pulses() &&
           block.coarse_samples + next.coarse() <= block_capacity() &&
           int64_t{ block.fine_samples } + next.fine() <=
               typical_factor * block_capacity();
}

// A block that a frame cuts short says little, so only a full one rules factorizing out.
void staging_engine::flush_full_block()
{
    flush();
    if (d_method == method::automatic)
        d_method = method::direct;
}

void staging_engine::stage(const pulse& described, const complex* profile, int bins)
{
    const double own_weight = d_weights ? prepare_weights(described.index) : 1;
    if (own_weight == 0)
        return;
    std::optional<placement> next = place(described, bins);
    if (next && !d_block.pulses.empty() && !has_room(d_block, *next)) {
        flush_full_block();
        next = place(described, bins);
    }
    if (!next)
        return;
    if (d_block.pulses.empty())
        d_samples = open_block(std::max(next->coarse(), block_capacity()));

    // A filter needs the true neighbours. Without one the halo is the padding, and zero.
    const int reach = next->filter->factor > 1 ? next->halo() : 0;
    const int begin = std::max(next->first - reach, 0);
    const int end = std::min(next->first + next->intervals + 1 + reach, bins);
    d_parts.push_back({ as_samples(profile) + begin,
                        begin - (next->first - next->halo()),
                        end - begin,
                        next->coarse(),
                        static_cast<float>(described.weight * own_weight),
                        d_samples + d_block.coarse_samples });
    next->append_to(d_block);
    if (static_cast<int>(d_block.pulses.size()) == block_pulses())
        flush_full_block();
}

double staging_engine::spare_bins_for(const pulse& described)
{
    if (d_method == method::direct || !described.has_band())
        return 6;
    // Factorizing filters reach farther: the first by bins, the rest by cells.
    return 40 + 16 / oversamplers().for_pulse(described)->occupancy;
}

void staging_engine::warn_if_float_fails(const staged_pulse& staged, double farthest)
{
    if (d_options.precision != precision::float32 || !d_warn)
        return;
    constexpr double max_phase_error = 0.02; // radians: about 40 dB
    const double error =
        pi * staged.turns_per_metre * farthest * std::numeric_limits<float>::epsilon();
    if (error > max_phase_error)
        std::exchange(d_warn, {})(fmt::format(
            "precision 'float' gives phase errors of about {:.2g} rad at a range "
            "of {:.0f} m; use 'auto'",
            error,
            farthest));
}

} // namespace gr::sar::bp

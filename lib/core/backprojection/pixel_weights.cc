// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/pixel_weights.h"

namespace gr::sar::bp {
namespace {

// More follow the window more closely, and each costs a pass over the lit pixels.
constexpr double parts_per_dwell = 64;

// Arbitrary points have no neighbours, and a small image may have large pixels.
int knot_bits_for(const grid& pixels)
{
    if (pixels.points())
        return 0;
    int bits = 1;
    while ((1 << bits) < largest_tile && pixels.size() >> (2 * bits) > 1 << 14)
        ++bits;
    return bits;
}

} // namespace

pixel_weights::pixel_weights(const grid& pixels,
                             std::shared_ptr<const illumination> light,
                             work_queue& queue)
    : d_light(std::move(light)), d_queue(queue)
{
    d_step.rows = pixels.rows();
    d_step.cols = pixels.cols();
    d_step.knot_bits = knot_bits_for(pixels);
    d_step.knots_across = ((pixels.cols() - 1) >> d_step.knot_bits) + 2;
    d_step.shortest = static_cast<float>(d_light->shortest_share());
    survey(pixels);

    static_assert(1 << reweight_step::cell_bits == illumination::window_cells);
    std::vector<int> integral;
    for (const double each : d_light->window_integral())
        integral.push_back(static_cast<int>(each * reweight_step::whole_integral));
    d_step.integral = d_integral.upload(queue, integral);
    d_cells.reserve(queue, d_cell_spans.size()); // Growing later would stall a GPU.
}

void pixel_weights::survey(const grid& pixels)
{
    const int bits = d_step.knot_bits;
    const int across = d_step.knots_across;
    const int down = ((pixels.rows() - 1) >> bits) + 2;
    std::vector<reweight_step::knot> knots(static_cast<size_t>(down) * across);
    parallel_for(down, d_queue.threads(), [&](int i) {
        for (int j = 0; j < across; ++j) {
            const int row = std::min(i << bits, pixels.rows() - 1);
            const int col = std::min(j << bits, pixels.cols() - 1);
            const vec3 point = pixels.position(row, col) +
                               ((i << bits) - row) * pixels.row_step() +
                               ((j << bits) - col) * pixels.col_step();
            const interval dwell = d_light->dwell_at(point);
            knots[static_cast<size_t>(i) * across + j] = {
                static_cast<float>(dwell.low),
                static_cast<float>(dwell.high),
                static_cast<float>(d_light->gain_at(point, dwell))
            };
        }
    });

    constexpr interval empty{ HUGE_VAL, -HUGE_VAL };
    interval starts = empty;
    interval ends = empty;
    const int per_cell = largest_tile >> bits;
    for (int top = 0; top < down - 1; top += per_cell) {
        for (int left = 0; left < across - 1; left += per_cell) {
            interval span = empty;
            for (int i = top; i <= std::min(top + per_cell, down - 1); ++i) {
                for (int j = left; j <= std::min(left + per_cell, across - 1); ++j) {
                    const auto& at = knots[static_cast<size_t>(i) * across + j];
                    const interval dwell = collected({ at.first, at.last });
                    span = span.with(dwell);
                    starts = starts.with({ dwell.low, dwell.low });
                    ends = ends.with({ dwell.high, dwell.high });
                }
            }
            d_cell_spans.push_back(span);
        }
    }
    d_span = { starts.low, ends.high };
    // One window then fits every pixel better than parts would.
    if (std::max(starts.high - starts.low, ends.high - ends.low) <=
        (ends.low - starts.high) / (2 * parts_per_dwell)) {
        d_shared = { (starts.low + starts.high) / 2, (ends.low + ends.high) / 2 };
        for (reweight_step::knot& each : knots)
            each = { 0, 1, each.gain };
    }
    d_step.knots = d_knots.upload(d_queue, knots);
}

double pixel_weights::pulse_weight(int64_t index) const
{
    if (d_shared)
        return d_light->weight(index, *d_shared);
    const part own = part_of(index);
    const auto [start, end] = d_light->shares_of(own.first, own.end);
    return start < d_span.high && end > d_span.low ? 1 : 0;
}

// Parts of one length would gather the steps' error into a ghost of each target.
pixel_weights::part pixel_weights::part_of(int64_t index) const
{
    const int64_t pulses = d_light->pulses();
    if (d_shared)
        return { 0, pulses };
    const double length =
        d_light->usual_share() * static_cast<double>(pulses) / parts_per_dwell;
    if (length <= 1)
        return { index, index + 1 };
    const auto start_of = [&](int64_t number) {
        const auto n = static_cast<double>(number);
        const double jitter = 0.5 * wrap(n * n * std::sqrt(2.0));
        return static_cast<int64_t>(std::ceil(length * (n + jitter)));
    };
    auto number = static_cast<int64_t>(static_cast<double>(index) / length) + 1;
    while (start_of(number) > index)
        --number;
    return { start_of(number),
             std::min(start_of(number + 1), std::max(pulses, index + 1)) };
}

pixel_weights::part pixel_weights::typical() const
{
    const double middle = (d_span.low + d_span.high) / 2;
    return part_of(
        static_cast<int64_t>(middle * static_cast<double>(d_light->pulses() - 1)));
}

bool pixel_weights::is_ready_for(int64_t index) const
{
    if (d_shared)
        return d_part || !d_light->has_pattern();
    return d_part && index >= d_part->first && index < d_part->end;
}

std::shared_ptr<const lit_cells> pixel_weights::lit_by(part pulses) const
{
    if (d_shared)
        return {};
    const auto [start, end] = d_light->shares_of(pulses.first, pulses.end);
    lit_cells found{ divide_up(d_step.cols, largest_tile),
                     std::vector<char>(d_cell_spans.size()),
                     {} };
    for (size_t n = 0; n < d_cell_spans.size(); ++n) {
        if (start < d_cell_spans[n].high && end > d_cell_spans[n].low) {
            found.is_lit[n] = 1;
            found.listed.push_back(static_cast<int>(n));
        }
    }
    return std::make_shared<const lit_cells>(std::move(found));
}

void pixel_weights::move_to(std::optional<part> next, complex* sum)
{
    if (!d_part && !next)
        return;
    const std::shared_ptr<const lit_cells> lit = next ? lit_by(*next) : nullptr;
    std::vector<reweight_step::cell> cells;
    for (size_t n = 0; n < d_cell_spans.size(); ++n) {
        const bool before = d_part && (!d_lit || d_lit->is_lit[n] != 0);
        const bool after = next && (!lit || lit->is_lit[n] != 0);
        if (before || after)
            cells.push_back({ static_cast<int>(n), before, after });
    }
    d_step.before = d_step.after;
    if (next) {
        const auto [start, end] = d_light->shares_of(next->first, next->end);
        const double scale = d_shared ? 1 : d_light->usual_share() / (end - start);
        d_step.after = { static_cast<float>(start),
                         static_cast<float>(end),
                         static_cast<float>(scale / reweight_step::whole_integral) };
    }
    d_step.pixels = as_samples(sum);
    d_step.cells = d_cells.upload(d_queue, cells);
    d_queue.run(static_cast<int>(cells.size()), d_step);
    d_part = next;
    d_lit = lit;
}

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/framing/image_former.h"
#include "core/checks.h"
#include "core/memory_limit.h"
#include "core/require.h"

#include <algorithm>
#include <utility>

namespace gr::sar {
namespace {

const framing& validated(const framing& frames)
{
    require(frames.mode == mode::aperture || frames.every >= 1,
            "an image every {} pulses is not possible; use 1 or more",
            frames.every);
    require(frames.mode != mode::sliding ||
                (frames.window >= 1 && frames.window % frames.every == 0),
            "the sliding window, {} pulses, must be a multiple of the {} between images",
            frames.window,
            frames.every);
    return frames;
}

// The newest part of a sliding window is in the engine.
size_t earlier_parts(const framing& frames)
{
    return frames.mode == mode::sliding ? frames.window / frames.every - 1 : 0;
}

bool is_same_place(vec3 a, vec3 b) { return length(a - b) <= 1e-12 * length(a) + 1e-9; }

} // namespace

image_former::image_former(const grid& pixels,
                           const backprojection_options& options,
                           const framing& frames,
                           warning_handler warn)
    : d_options(options),
      d_framing(validated(frames)),
      d_warn(std::move(warn)),
      d_home(pixels),
      d_grid(pixels),
      d_engine(make_engine(pixels)),
      d_probes(pixels, options.beamwidth),
      d_earlier(earlier_parts(frames))
{
}

std::unique_ptr<backprojection_engine> image_former::make_engine(const grid& pixels) const
{
    if (d_framing.mode == mode::strip)
        require_scrollable(pixels);
    if (d_framing.mode == mode::strip || d_framing.mode == mode::sliding) {
        const size_t copies = earlier_parts(d_framing) + 4;
        require_memory(
            static_cast<double>(copies) *
                static_cast<double>(pixels.size() * sizeof(complex) + sizeof(tally)),
            fmt::format("the {} mode's {} images of {}x{} pixels",
                        name_of(d_framing.mode),
                        copies,
                        pixels.cols(),
                        pixels.rows()));
    }
    return backprojection_engine::make(pixels, d_options, d_warn);
}

void image_former::begin(const collection& described)
{
    require(described.domain == domain::range,
            "the input holds {} samples, not range profiles; "
            "put range_ingest before this block",
            name_of(described.domain));
    end({});
    d_aperture = described;
    d_placer.set_origin(described.geodetic_origin);
    d_order = {};
}

void image_former::add(const pulse& described,
                       const complex* profile,
                       std::optional<int64_t> final_count)
{
    do_chore();
    const int64_t lost = d_order.take(described.index);
    const bool passing_over = d_resumed.has_value();
    if (!passing_over)
        d_engine->add(described, profile, d_aperture->samples);
    count_gap(lost, described.index);
    d_probes.count(described, d_tally);
    ++d_since_frame;
    ++d_total_pulses;
    d_platform = described.tx;
    d_start = d_start.value_or(d_platform);
    if (passing_over)
        check_resumed();

    if (final_count) {
        end(final_count);
    } else if (d_framing.mode != mode::aperture && d_since_frame == d_framing.every) {
        d_since_frame = 0;
        if (d_framing.mode == mode::sliding)
            emit(d_earlier.is_full(), chore::slide);
        else if (d_framing.mode == mode::strip)
            emit(true, chore::scroll);
        else if (!passing_over)
            emit(false, chore::none);
    }
}

void image_former::count_gap(int64_t lost, int64_t next_index)
{
    if (lost == 0)
        return;
    d_warn_of_gap(
        fmt::format("pulses {} to {} are missing", next_index - lost, next_index - 1));
    d_tally.dropped += lost;
    d_total_dropped += lost;
}

void image_former::check_resumed()
{
    if (d_tally.pulses < d_resumed->pulses)
        return;
    const image_info seen = describe_tally();
    require(nearly_equal(seen.weight, d_resumed->weight, 1e-9) &&
                nearly_equal(seen.carrier, d_resumed->carrier, 1e-9) &&
                is_same_place(seen.aperture_center, d_resumed->aperture_center),
            "the image to resume was formed from other pulses than the first {} "
            "of this input; give the same input and settings, or start again",
            d_resumed->pulses);
    d_resumed.reset();
}

void image_former::end(std::optional<int64_t> count)
{
    if (!d_aperture)
        return;
    require(!d_resumed,
            "the image to resume holds {} pulses, but the aperture ended after {}",
            d_resumed ? d_resumed->pulses : 0,
            d_tally.pulses);
    const int64_t expected =
        std::max(count.value_or(0), d_aperture->expected_pulses.value_or(0));
    const int64_t lost = d_order.missing_from(expected);
    d_aperture.reset();
    // The last frame may have said it all already.
    const bool all_said = d_chore != chore::none && lost == 0;
    if (all_said) {
        d_chore = chore::clear;
        return;
    }
    if (d_chore == chore::clear)
        do_chore();
    count_gap(lost, expected);
    const bool ends_a_part = d_since_frame == d_framing.every;
    emit(d_framing.mode != mode::sliding || (d_earlier.is_full() && ends_a_part),
         chore::clear);
}

void image_former::finish()
{
    end({});
    if (d_frames > 0)
        return;
    if (d_warn)
        d_warn("the stream ended with no pulses to form an image of");
    do_chore();
    emit(false, chore::clear);
}

void image_former::snapshot()
{
    if (d_next_engine)
        do_chore();
    // While a chore waits, the sum is still that of the last frame.
    emit(d_chore != chore::none && d_last_was_finished, d_chore);
}

void image_former::reset()
{
    d_chore = chore::clear;
    do_chore();
}

void image_former::set_grid(const grid& pixels)
{
    d_next_engine = make_engine(pixels);
    d_home = pixels;
    if (d_chore == chore::none && d_tally.pulses > 0)
        emit(false, chore::clear);
    d_chore = chore::clear;
}

void image_former::start_from(const image& initial, bool resume)
{
    require(d_total_pulses == 0, "an initial image must be given before the first pulse");
    require(d_framing.mode == mode::aperture || d_framing.mode == mode::running,
            "an initial image needs the mode 'aperture' or 'running'");
    do_chore();
    // The lattice that describes a grid of points is only nominal.
    const grid& theirs = initial.info.grid;
    const bool both_points =
        d_grid.points() != nullptr && initial.info.surface == surface::points;
    require(initial.pixels.size() == d_grid.size() && theirs.cols() == d_grid.cols() &&
                (both_points || (is_same_place(theirs.origin(), d_grid.origin()) &&
                                 is_same_place(theirs.row_step(), d_grid.row_step()) &&
                                 is_same_place(theirs.col_step(), d_grid.col_step()))),
            "the initial image is on another grid; use its size, spacing and centre");
    std::vector<complex> sum(initial.pixels);
    for (complex& pixel : sum) {
        pixel *= static_cast<float>(initial.info.weight);
        require(std::isfinite(pixel.real()) && std::isfinite(pixel.imag()),
                "the initial image has a NaN or infinite pixel");
    }
    d_engine->assign(sum.data());
    d_tally = resume ? tally() : tally::of(initial.info);
    d_resumed =
        resume && initial.info.pulses > 0 ? std::optional(initial.info) : std::nullopt;
}

void image_former::do_chore()
{
    const chore due = std::exchange(d_chore, chore::none);
    d_holds_last_frame &= due == chore::none;
    if (due == chore::clear)
        clear();
    else if (due == chore::slide)
        slide();
    else if (due == chore::scroll)
        scroll();
}

void image_former::clear()
{
    if (d_next_engine)
        d_engine = std::move(d_next_engine);
    else if (d_framing.mode == mode::strip)
        d_engine->move_to(d_home);
    d_engine->assign(nullptr);
    d_grid = d_home;
    d_probes = probe_lattice(d_grid, d_options.beamwidth);
    d_tally = {};
    d_earlier = sliding_sum(earlier_parts(d_framing));
    d_since_frame = 0;
    d_start.reset();
    d_scrolled = {};
    d_resumed.reset();
}

void image_former::copy_sum()
{
    d_sum.resize(d_grid.size());
    d_engine->read(0, d_sum.size(), d_sum.data());
}

void image_former::slide()
{
    copy_sum();
    d_engine->assign(nullptr);
    d_sum = d_earlier.push(std::move(d_sum), std::exchange(d_tally, {}));
}

void image_former::scroll()
{
    // Measured from home, so that rounding does not build up.
    const pixel_shift total = nearest_shift(d_home, d_platform - *d_start);
    const pixel_shift step{ total.rows - d_scrolled.rows, total.cols - d_scrolled.cols };
    if (step.rows == 0 && step.cols == 0)
        return;
    copy_sum();
    d_scrolled = total;
    d_grid = shifted(d_home, total);
    d_engine->move_to(d_grid);
    shift(d_sum, d_grid, step);
    d_engine->assign(d_sum.data());
    d_probes.scroll(d_grid, step.rows, step.cols, d_tally);
}

image_info image_former::describe_tally() const
{
    image_info info;
    tally counted = d_tally;
    d_earlier.add_to(counted);
    counted.describe(info);
    return info;
}

image_info image_former::describe() const
{
    image_info info = d_resumed ? *d_resumed : describe_tally();
    info.grid = d_grid.plane();
    info.surface = d_grid.surface();
    d_placer.place(info, d_grid);
    info.frame = d_frames;
    info.complete = false;
    info.backend = name_of(d_engine->backend());
    return info;
}

void image_former::emit(bool finished, chore afterwards)
{
    d_frame = describe();
    d_frame->complete = finished && d_frame->pulses > 0 && d_frame->dropped_pulses == 0;
    d_is_blank = d_frame->complete;
    d_last_was_finished = finished;
    d_frame->supersedes_last = std::exchange(d_holds_last_frame, true);
    d_pixels_read = 0;
    d_chore = afterwards;
    ++d_frames;
}

void image_former::read_scaled(size_t first, size_t count, double weight, complex* out)
{
    // A piece is scaled while the cache still holds it.
    constexpr size_t most = 1 << 15;
    const auto scale = static_cast<float>(1 / weight);
    for (size_t done = 0; done < count; done += most) {
        const size_t some = std::min(most, count - done);
        complex* piece = out + done;
        d_engine->read(first + done, some, piece);
        d_earlier.add_to(first + done, some, piece);
        std::transform(
            piece, piece + some, piece, [=](complex pixel) { return scale * pixel; });
    }
}

size_t image_former::read(complex* out, size_t room)
{
    const size_t count = std::min(room, d_grid.size() - d_pixels_read);
    read_scaled(d_pixels_read, count, d_frame->weight, out);
    d_pixels_read += count;
    if (d_pixels_read == d_grid.size())
        d_frame.reset();
    warn_if_blank(out, count);
    return count;
}

void image_former::warn_if_blank(const complex* pixels, size_t count)
{
    d_is_blank = d_is_blank && std::all_of(pixels, pixels + count, [](complex pixel) {
                     return pixel == complex();
                 });
    if (d_is_blank && !d_frame && d_warn && !std::exchange(d_warned_of_blank, true))
        d_warn("the image is all zeros; check that its centre is within the pulses' "
               "range and beam");
}

image image_former::image_so_far()
{
    image result{ describe(), std::vector<complex>(d_grid.size()) };
    read_scaled(0, result.pixels.size(), result.info.weight, result.pixels.data());
    return result;
}

} // namespace gr::sar

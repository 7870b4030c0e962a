// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/framing/image_former.h"
#include "core/checks.h"
#include "core/framing/steps.h"
#include "core/host_memory.h"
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

// Each frame waits for its last blocks to be planned, and no pulses are taken meanwhile.
// A GPU's direct kernel works while they arrive, so it keeps up with a faster radio
// unless it is itself the longer wait. On an H200, 2.7e10 pairs are not yet enough.
bool are_too_short_to_factorize(const framing& frames, const grid& pixels)
{
    constexpr double min_pairs = 5e10;
    return frames.mode != mode::aperture &&
           static_cast<double>(frames.every) * static_cast<double>(pixels.size()) <
               min_pairs;
}

bool is_same_place(vec3 a, vec3 b) { return length(a - b) <= 1e-12 * length(a) + 1e-9; }

} // namespace

image_former::image_former(const grid& pixels,
                           const backprojection_options& options,
                           const framing& frames,
                           std::shared_ptr<work_queue> queue,
                           warning_handler warn)
    : d_options(options),
      d_framing(validated(frames)),
      d_queue(std::move(queue)),
      d_warn(std::move(warn)),
      d_home(pixels),
      d_grid(pixels),
      d_engine(make_engine(pixels)),
      d_probes(pixels, options.beamwidth),
      d_earlier(earlier_parts(frames))
{
}

std::unique_ptr<accumulator> image_former::make_engine(const grid& pixels) const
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
    backprojection_options options = d_options;
    if (options.method == method::automatic && d_queue->on_gpu() &&
        are_too_short_to_factorize(d_framing, pixels))
        options.method = method::direct;
    return accumulator::make(pixels, options, d_queue, d_warn);
}

void image_former::begin(const collection& described)
{
    end({});
    d_light = illumination::of(described);
    // The frames of a sliding window are apertures of their own, which no dwell
    // describes.
    if (d_framing.mode == mode::sliding && std::exchange(d_light, {}) && d_warn)
        d_warn("the sliding mode applies no dwell times and no antenna pattern, so "
               "targets may read weak, with high sidelobes; use another mode, or set "
               "the source's illumination to 'none'");
    d_engine_has_light = false;
    d_aperture = d_source = described;
    d_placer.set_origin(described.geodetic_origin);
    d_order = {};
}

void image_former::prepare_engine()
{
    run_pending_action();
    if (!std::exchange(d_engine_has_light, true))
        d_engine->illuminate(d_grid, d_light);
}

bool image_former::has_dwell() const { return d_light && d_light->has_dwell(); }

pulse image_former::as_counted(pulse described) const
{
    if (has_dwell())
        described.weight *= d_light->typical_share();
    return described;
}

void image_former::add(const pulse& described,
                       const complex* profile,
                       std::optional<int64_t> final_count)
{
    prepare_engine();
    const int64_t lost = d_order.take(described.index);
    const bool passing_over = d_resumed.has_value();
    if (profile && !passing_over)
        d_engine->stage(described, profile, static_cast<int>(d_aperture->samples));
    count_gap(lost, described.index);
    d_probes.count(as_counted(described), d_tally);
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
            emit(d_earlier.is_full(), pending_action::slide);
        else if (d_framing.mode == mode::strip)
            emit(true, pending_action::scroll);
        else if (!passing_over)
            emit(false, pending_action::none);
    }
}

int64_t image_former::pulses_to_frame() const
{
    if (d_framing.mode == mode::aperture)
        return std::numeric_limits<int64_t>::max();
    return d_framing.every -
           (d_pending_action == pending_action::clear ? 0 : d_since_frame);
}

void image_former::plan_for(const std::vector<pulse>& profiles)
{
    prepare_engine();
    d_engine->plan_for(profiles, static_cast<int>(d_aperture->samples));
}

void image_former::count_gap(int64_t lost, int64_t next_index)
{
    if (lost == 0)
        return;
    d_warn_of_gap(lost == 1 ? fmt::format("pulse {} is missing", next_index - 1)
                            : fmt::format("pulses {} to {} are missing",
                                          next_index - lost,
                                          next_index - 1));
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
    const bool is_already_emitted = d_pending_action != pending_action::none && lost == 0;
    if (is_already_emitted) {
        d_pending_action = pending_action::clear;
        return;
    }
    if (d_pending_action == pending_action::clear)
        run_pending_action();
    count_gap(lost, expected);
    const bool is_part_end = d_since_frame == d_framing.every;
    emit(d_framing.mode != mode::sliding || (d_earlier.is_full() && is_part_end),
         pending_action::clear);
}

void image_former::finish()
{
    end({});
    if (d_frames > 0)
        return;
    if (d_warn)
        d_warn("the stream ended with no pulses to form an image of");
    run_pending_action();
    emit(false, pending_action::clear);
}

void image_former::snapshot()
{
    if (d_next_engine)
        run_pending_action();
    // While a chore waits, the sum is still that of the last frame.
    emit(d_pending_action != pending_action::none && d_last_was_finished,
         d_pending_action);
}

void image_former::reset()
{
    d_pending_action = pending_action::clear;
    run_pending_action();
}

void image_former::set_grid(const grid& pixels)
{
    d_next_engine = make_engine(pixels);
    d_home = pixels;
    if (d_pending_action == pending_action::none && d_tally.pulses > 0)
        emit(false, pending_action::clear);
    d_pending_action = pending_action::clear;
}

void image_former::retune(const backprojection_options& options, const framing& frames)
{
    const backprojection_options old_options = d_options;
    const framing old_frames = d_framing;
    d_options.beamwidth = options.beamwidth;
    d_options.oversampling = options.oversampling;
    d_options.error_goal = options.error_goal;
    d_framing.every = frames.every;
    d_framing.window = frames.window;
    const bool window_differs =
        d_framing.mode == mode::sliding &&
        (frames.every != old_frames.every || frames.window != old_frames.window);
    try {
        if (window_differs || options.beamwidth != old_options.beamwidth ||
            options.oversampling != old_options.oversampling ||
            options.error_goal != old_options.error_goal)
            set_grid(d_home);
    } catch (const std::exception&) {
        d_options = old_options;
        d_framing = old_frames;
        throw;
    }
    if (d_framing.mode != mode::aperture)
        d_since_frame = std::min(d_since_frame, d_framing.every - 1);
}

void image_former::start_from(const image& initial, bool resume)
{
    require(d_total_pulses == 0, "an initial image must be given before the first pulse");
    require(d_framing.mode == mode::aperture || d_framing.mode == mode::running,
            "an initial image needs the mode 'aperture' or 'running'");
    run_pending_action();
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

void image_former::run_pending_action()
{
    const pending_action due = std::exchange(d_pending_action, pending_action::none);
    d_holds_last_frame &= due == pending_action::none;
    if (due == pending_action::clear)
        clear();
    else if (due == pending_action::slide)
        slide();
    else if (due == pending_action::scroll)
        scroll();
}

void image_former::clear()
{
    if (d_next_engine)
        d_engine = std::move(d_next_engine);
    else if (d_framing.mode == mode::strip)
        d_engine->move_to(d_home);
    d_engine->assign(nullptr);
    d_engine->plan_for({}, 0);
    d_grid = d_home;
    d_engine_has_light = false;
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
    d_engine_has_light = false;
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
    if (has_dwell() && counted.weight > 0) {
        // A pixel is finished when its dwell is, however many pulses are yet to come.
        const auto remaining_pulses =
            static_cast<double>(d_order.missing_from(d_light->pulses()));
        info.weight = counted.weight + remaining_pulses * d_light->typical_share();
    }
    counted.describe_aperture(info, d_source);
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
    info.method = name_of(d_engine->method());
    return info;
}

void image_former::emit(bool finished, pending_action next_action)
{
    d_engine->flush(); // Which may settle the method
    d_frame = describe();
    d_frame->complete = finished && d_frame->pulses > 0 && d_frame->dropped_pulses == 0;
    d_is_blank = d_frame->complete;
    d_last_was_finished = finished;
    d_frame->supersedes_last = std::exchange(d_holds_last_frame, true);
    d_pixels_read = 0;
    d_pending_action = next_action;
    ++d_frames;
}

void image_former::read_scaled(size_t first, size_t count, double weight, complex* out)
{
    const auto scale = static_cast<float>(1 / weight);
    if (!d_earlier.is_empty()) {
        // The rest of a window is on the host.
        complex* whole = out;
        if (d_queue->on_gpu() && d_queue->reaches(out)) {
            d_sum.resize(d_grid.size());
            whole = d_sum.data();
        }
        d_engine->read(first, count, whole);
        d_earlier.add_to(first, count, whole);
        const scale_step step{ as_samples(whole), count, scale, as_samples(whole) };
        run_on_host(step.rows(), 1, step);
        if (whole != out)
            d_queue->copy(out, whole, count);
        return d_queue->wait();
    }

    const complex* sum = d_engine->sum() + first;
    const size_t piece = d_queue->reaches(out) ? count : std::min<size_t>(count, 1 << 20);
    for (size_t done = 0; done < count; done += piece) {
        const size_t some = std::min(piece, count - done);
        complex* scaled =
            d_queue->reaches(out) ? out + done : d_scaled.reserve(*d_queue, piece);
        const scale_step step{ as_samples(sum + done), some, scale, as_samples(scaled) };
        d_queue->run(step.rows(), step);
        if (scaled != out + done)
            d_queue->copy(out + done, scaled, some);
    }
    d_queue->wait();
}

size_t image_former::read(complex* out, size_t room)
{
    const size_t count = std::min(room, d_grid.size() - d_pixels_read);
    read_scaled(d_pixels_read, count, d_frame->weight, out);
    passed(out, count);
    return count;
}

std::vector<complex> image_former::release_frame()
{
    if (d_pending_action != pending_action::clear || d_pixels_read > 0 ||
        !d_earlier.is_empty())
        return {};
    std::vector<complex> pixels = d_engine->release_sum();
    if (pixels.empty())
        return pixels;
    sample* const own = as_samples(pixels.data());
    const scale_step step{
        own, pixels.size(), static_cast<float>(1 / d_frame->weight), own
    };
    run_on_host(step.rows(), d_queue->threads(), step);
    passed(pixels.data(), pixels.size());
    run_pending_action();
    return pixels;
}

void image_former::passed(const complex* pixels, size_t count)
{
    d_pixels_read += count;
    if (d_pixels_read == d_grid.size())
        d_frame.reset();
    d_is_blank = d_is_blank && is_blank(pixels, count);
    if (d_is_blank && !d_frame && d_warn && !std::exchange(d_warned_of_blank, true))
        d_warn("the image is all zeros; check that its centre is within the pulses' "
               "range and beam");
}

bool image_former::is_blank(const complex* pixels, size_t count)
{
    if (d_queue->on_gpu() && d_queue->reaches(pixels))
        return d_engine->energy() == 0;
    return std::all_of(pixels, pixels + count, [](complex p) { return p == complex(); });
}

image image_former::image_so_far()
{
    d_engine->flush();
    image result{ describe(), zero_pixels(d_grid.size()) };
    read_scaled(0, result.pixels.size(), result.info.weight, result.pixels.data());
    return result;
}

} // namespace gr::sar

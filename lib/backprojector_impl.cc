// SPDX-License-Identifier: GPL-3.0-or-later

#include "backprojector_impl.h"
#include "io/files.h"
#include "stream/dictionary.h"
#include <gnuradio/sar/image_file.h>
#include <gnuradio/sar/tags.h>

namespace gr::sar {

backprojector::sptr backprojector::make(const grid& pixels,
                                        const backprojection_options& options,
                                        const framing& frames)
{
    return gnuradio::make_block_sptr<backprojector_impl>(pixels, options, frames);
}

backprojector_impl::backprojector_impl(const grid& pixels,
                                       const backprojection_options& options,
                                       const framing& frames)
    : gr::block("backprojector", ports(1), ports(1)),
      d_former(pixels, options, frames, warner()),
      d_backend(d_former.engine().backend())
{
    if (frames.mode != mode::aperture)
        make_room_for_frames(pixels.size());
    announce(options.backend, d_backend);
    accept("reset", [this](const pmt::pmt_t& /*message*/) { reset(); });
    accept("snapshot", [this](const pmt::pmt_t& /*message*/) { snapshot(); });
    accept("grid", [this](const pmt::pmt_t& message) {
        ignoring_refusal([&] { set_grid(tags::to_grid(message)); });
    });
    message_port_register_out(pmt::mp("status"));
}

// No pulse is taken while a frame goes out, and a radio cannot wait. So the output buffer
// holds a whole frame, whatever its reader's pace, and the input's holds what comes
// meanwhile. Posing as a decimator is how a block enlarges that.
void backprojector_impl::make_room_for_frames(size_t pixels)
{
    const auto samples = std::min<size_t>(pixels, 1 << 22);
    const auto with_spare = static_cast<long>(samples + samples / 8);
    set_min_output_buffer(0, std::max(min_output_buffer(0), with_spare));
    set_relative_rate(1, std::max<size_t>(samples / 2, 1));
}

void backprojector_impl::accept(const char* port,
                                const std::function<void(const pmt::pmt_t&)>& handler)
{
    message_port_register_in(pmt::mp(port));
    set_msg_handler(pmt::mp(port), handler);
}

void backprojector_impl::queue(std::function<void()> command)
{
    const std::lock_guard lock(d_command_mutex);
    d_commands.push_back(std::move(command));
}

// A mistyped grid should not end a live run.
void backprojector_impl::ignoring_refusal(const std::function<void()>& attempt)
{
    try {
        attempt();
    } catch (const std::exception& error) {
        warn(std::string("keeping the present grid: ") + error.what());
    }
}

void backprojector_impl::reset()
{
    queue([this] { d_former.reset(); });
}

void backprojector_impl::snapshot()
{
    queue([this] { d_former.snapshot(); });
}

void backprojector_impl::set_grid(const grid& pixels)
{
    queue([this, pixels] { ignoring_refusal([&] { d_former.set_grid(pixels); }); });
}

void backprojector_impl::set_initial_image(const image& initial)
{
    const std::lock_guard lock(work_mutex());
    d_former.start_from(initial, false);
}

void backprojector_impl::resume_from(const image& partial)
{
    const std::lock_guard lock(work_mutex());
    d_former.start_from(partial, true);
}

void backprojector_impl::set_checkpoint(const std::filesystem::path& path)
{
    require(io::extension_of(path) == ".npy",
            "{}: a checkpoint's name must end in .npy",
            path.string());
    check_image_path(path);
    const std::lock_guard lock(work_mutex());
    d_checkpoint = path;
}

image backprojector_impl::image_so_far()
{
    const std::lock_guard lock(work_mutex());
    return d_former.image_so_far();
}

double backprojector_impl::tiled_share()
{
    const std::lock_guard lock(work_mutex());
    return d_former.engine().tiled_share();
}

factorization backprojector_impl::factorization()
{
    const std::lock_guard lock(work_mutex());
    return d_former.engine().factorization();
}

size_t backprojector_impl::take(const input_span& in)
{
    if (d_pulses == 0)
        d_status_time = clock::now();
    d_deadline = clock::now() + status_interval;
    d_backlog = d_reader.pulses_in(in.count);
    const size_t used = d_reader.read(in, *this);
    if (clock::now() - d_status_time >= status_interval)
        publish_status();
    return used;
}

bool backprojector_impl::on_collection(const collection& described)
{
    d_former.begin(described);
    return !d_former.frame();
}

bool backprojector_impl::on_pulse(const pulse& described,
                                  const complex* samples,
                                  std::optional<int64_t> final_count)
{
    d_former.add(described, samples, final_count);
    d_pulses = d_former.pulses();
    // Going back to the scheduler lets messages and Ctrl-C through.
    return !d_former.frame() && clock::now() < d_deadline;
}

bool backprojector_impl::has_output()
{
    const std::lock_guard lock(d_command_mutex);
    return d_former.frame() || !d_commands.empty();
}

size_t backprojector_impl::give(output_span& out)
{
    while (!d_former.frame()) {
        std::unique_lock lock(d_command_mutex);
        if (d_commands.empty())
            return 0;
        const std::function<void()> command = std::move(d_commands.front());
        d_commands.pop_front();
        lock.unlock();
        command();
    }
    if (d_former.pixels_read() == 0) {
        out.tag(0, tags::image_key(), tags::to_pmt(*d_former.frame()));
        publish_status();
    }
    // A piece at a time, so that the next block starts on it early.
    return d_former.read(out.samples, std::min<size_t>(out.room, 1 << 18));
}

void backprojector_impl::finish()
{
    d_reader.finish();
    d_former.finish();
}

void backprojector_impl::interrupted()
{
    if (d_checkpoint.empty() || d_former.pulses() == 0)
        return;
    const image partial = d_former.image_so_far();
    save_image(d_checkpoint, partial);
    warn(fmt::format("stopped early; the image of {} pulses so far is in {}",
                     partial.info.pulses,
                     d_checkpoint.string()));
}

void backprojector_impl::publish_status()
{
    const clock::time_point now = clock::now();
    const std::chrono::duration<double> elapsed = now - std::exchange(d_status_time, now);
    const int64_t added = d_pulses - std::exchange(d_status_pulses, d_pulses);
    message_port_pub(
        pmt::mp("status"),
        dictionary()
            .set("pulses", d_former.pulses())
            .set("dropped_pulses", d_former.dropped())
            .set("rate", static_cast<double>(added) / std::max(elapsed.count(), 1e-9))
            .set("backlog", d_backlog)
            .value());
}

} // namespace gr::sar

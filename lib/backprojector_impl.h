// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/framing/image_former.h"
#include "stream/pulse_reader.h"
#include <gnuradio/sar/backprojector.h>

#include <atomic>
#include <chrono>
#include <deque>

namespace gr::sar {

class backprojector_impl final : public backprojector, private pulse_listener
{
public:
    backprojector_impl(const grid& pixels,
                       const backprojection_options& options,
                       const framing& frames);

    void set_initial_image(const image& initial) override;
    void resume_from(const image& partial) override;
    void set_checkpoint(const std::filesystem::path& path) override;
    void reset() override;
    void snapshot() override;
    void set_grid(const grid& pixels) override;
    image image_so_far() override;
    int64_t pulses() const override { return d_pulses; }
    double tiled_share() override;
    sar::factorization factorization() override;
    sar::backend backend() const override { return d_backend; }

private:
    using clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds status_interval{ 250 };

    size_t take(const input_span& in) override;
    bool on_collection(const collection& described) override;
    bool on_pulse(const pulse& described,
                  const complex* samples,
                  std::optional<int64_t> final_count) override;
    bool has_output() override;
    size_t give(output_span& out) override;
    void finish() override;
    void interrupted() override;

    void make_room_for_frames(size_t pixels);
    void accept(const char* port, const std::function<void(const pmt::pmt_t&)>& handler);
    void queue(std::function<void()> command);
    void ignoring_refusal(const std::function<void()>& attempt);
    void publish_status();

    image_former d_former;
    const sar::backend d_backend;
    pulse_reader d_reader;
    std::filesystem::path d_checkpoint;
    std::atomic<int64_t> d_pulses = 0;

    // Commands wait until no frame is on its way out.
    std::mutex d_command_mutex;
    std::deque<std::function<void()>> d_commands;

    int64_t d_backlog = 0;
    int64_t d_status_pulses = 0;
    clock::time_point d_status_time;
    clock::time_point d_deadline; //!< Of the present take()
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/range_compression.h>
#include <gnuradio/sar/simulation.h>

#include <functional>
#include <stdexcept>
#include <utility>

namespace gr::sar {

/*!
 * \brief The base of a block whose options can change while it runs.
 *
 * Any thread may call a setter, which never waits for the block's work. On an unusable
 * value it throws std::invalid_argument and changes nothing; but see
 * stream_block::ignore_bad_settings().
 */
template <class Options>
class SAR_API setters
{
public:
    virtual ~setters() = default;

protected:
    using edit = std::function<void(Options&)>;

    virtual void change(const edit& /*apply*/)
    {
        throw std::logic_error("this block's options cannot change");
    }

    template <class Field, class Value>
    void set(Field Options::*field, Value value)
    {
        change([&](Options& options) { options.*field = std::move(value); });
    }
};

//! Of the blocks that compress pulses. Each applies from the next batch of pulses.
class SAR_API range_setters : public setters<range_options>
{
public:
    void set_range_bias(double metres) { set(&range_options::range_bias, metres); }
    void set_loopback_delay(double seconds)
    {
        set(&range_options::loopback_delay, seconds);
    }
    void set_propagation_speed(double speed)
    {
        set(&range_options::propagation_speed, speed);
    }
    void set_range_gain(double power) { set(&range_options::range_gain, power); }
    void set_background_pulses(int64_t pulses)
    {
        set(&range_options::background_pulses, pulses);
    }

    //! An aperture's tags go on naming the window that it began with.
    void set_taylor_sidelobes(double db) { set(&range_options::taylor_sidelobes, db); }
    void set_kaiser_beta(double beta) { set(&range_options::kaiser_beta, beta); }

    //! An aperture's profiles keep the bins that it began with, and those outside the
    //! new gate become 0. So a gate opens wider than that only in the next aperture.
    void set_range_gate(std::optional<double> min_range, std::optional<double> max_range)
    {
        change([&](range_options& options) {
            options.min_range = min_range;
            options.max_range = max_range;
        });
    }
};

//! Of the simulators. Each applies from the next pulse that is made.
class SAR_API scene_setters : public setters<simulated_scene>
{
public:
    void set_targets(std::vector<target> targets)
    {
        set(&simulated_scene::targets, std::move(targets));
    }
    void set_clutter_count(int64_t count) { set(&simulated_scene::clutter_count, count); }
    void set_clutter_size(double metres) { set(&simulated_scene::clutter_size, metres); }
    void set_clutter_amplitude(double rms)
    {
        set(&simulated_scene::clutter_amplitude, rms);
    }
    void set_noise(double rms) { set(&simulated_scene::noise, rms); }
    void set_beamwidth(double degrees) { set(&simulated_scene::beamwidth, degrees); }
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/pulse_writer.h"

#include <gnuradio/sar/pulse_store.h>

namespace gr::sar {

//! What a source block streams: a store or a simulation.
struct pulse_supply {
    std::shared_ptr<const geometry> described;
    //! Writes the samples of some of those pulses.
    std::function<void(size_t first, size_t count, complex* out)> write;

    static pulse_supply of(const std::shared_ptr<const pulse_store>& store);
};

//! Turns a pulse_supply into a tagged stream.
class supply_streamer
{
public:
    supply_streamer(pulse_supply supply, int64_t laps);

    const sar::geometry& geometry() const { return *d_supply.described; }
    bool has_output() const { return d_writer.waiting() > 0 || has_pulses(); }
    size_t write(output_span& out);

private:
    bool has_pulses() const;
    void queue(size_t count);

    pulse_supply d_supply;
    int64_t d_laps;
    int64_t d_lap = 0;
    size_t d_next = 0;
    size_t d_per_call = 1; //!< The most pulses that it supplies at once
    int64_t d_lap_indices = 0;
    double d_lap_seconds = 0;
    pulse_writer d_writer;
};

//! The implementation of a source block whose public class is \p Interface. A class that
//! derives from it constructs gr::block itself.
template <class Interface>
class supplied_source : public Interface
{
public:
    supplied_source(const std::string& name, pulse_supply supply, int64_t laps)
        : gr::block(name, Interface::ports(0), Interface::ports(1)),
          d_streamer(std::move(supply), laps)
    {
    }

    const sar::geometry& geometry() const override { return d_streamer.geometry(); }

private:
    bool has_output() override { return d_streamer.has_output(); }
    size_t give(output_span& out) override { return d_streamer.write(out); }

    supply_streamer d_streamer;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse.h>

#include <utility>

namespace gr::sar {

//! A recording or simulation whose geometry is known at once, and whose samples come on
//! demand. Source blocks stream these.
class pulse_supply
{
public:
    explicit pulse_supply(sar::geometry described) : d_geometry(std::move(described))
    {
        validate(d_geometry);
    }

    virtual ~pulse_supply() = default;

    const sar::geometry& geometry() const { return d_geometry; }

    //! Writes the samples of geometry().pulses[n].
    virtual void read(size_t n, complex* out) = 0;

private:
    sar::geometry d_geometry;
};

} // namespace gr::sar

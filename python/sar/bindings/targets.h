// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The simulators' `targets` argument.

#include "bindings.h"
#include <gnuradio/sar/simulation.h>

namespace gr::sar::bindings {

//! Row by row, because some rows may have an amplitude and others not.
inline std::vector<target> to_targets(const py::object& rows)
{
    const auto refusal = [](py::handle found) {
        return py::value_error(
            "targets must be a list of (x, y, z) or of (x, y, z, amplitude), not " +
            std::string(py::repr(found)));
    };
    if (!py::isinstance<py::iterable>(rows))
        throw refusal(rows);
    std::vector<target> targets;
    for (const py::handle each : rows) {
        const auto row = dense<std::complex<double>>::ensure(each);
        if (!row || row.ndim() != 1 || row.size() < 3 || row.size() > 4)
            throw refusal(each);
        const std::complex<double>* value = row.data();
        targets.push_back({ { value[0].real(), value[1].real(), value[2].real() },
                            row.size() == 4 ? value[3] : 1 });
    }
    return targets;
}

} // namespace gr::sar::bindings

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the bindings of batches, stores and their users share.

#include "device_array.h"

#include <gnuradio/sar/pulse_store.h>

namespace gr::sar::bindings {

//! sar.pulse_batch, which keeps its samples alive.
struct owned_batch {
    pulse_batch batch;
    std::shared_ptr<const void> owner;
};

//! \p samples is a row of numbers, or of pairs of them, for each pulse.
owned_batch batch_of(const py::object& samples, const geometry& described);

} // namespace gr::sar::bindings

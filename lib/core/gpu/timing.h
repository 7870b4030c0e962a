// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/gpu/runtime.h"

namespace gr::sar::gpu {

//! The seconds that the device takes over what \p queue_work puts on \p queue.
template <class QueueWork>
double seconds_for(const stream& queue, QueueWork queue_work)
{
    const event start;
    const event stop;
    queue.record(start);
    queue_work();
    queue.record(stop);
    stop.synchronize();
    return stop.seconds_since(start);
}

} // namespace gr::sar::gpu

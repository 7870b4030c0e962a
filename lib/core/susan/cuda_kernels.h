// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/gpu/runtime.h"
#include "core/susan/job.h"

namespace gr::sar::susan {

//! Queues one pass, which writes means or responses.
void launch_pass(const job& work, const gpu::stream& stream);

//! Queues the search of a job's responses. It adds to \p corners and to their \p count.
void launch_corner_search(const job& work,
                          corner* corners,
                          unsigned* count,
                          const gpu::stream& stream);

} // namespace gr::sar::susan

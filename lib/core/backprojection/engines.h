// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The three back ends. accumulator::make() has checked their options.

#include "core/accumulator.h"

namespace gr::sar::bp {

struct engine_context {
    const grid& pixels;
    backprojection_options options;
    const std::shared_ptr<work_queue>& queue;
    const warning_handler& warn;
};

std::unique_ptr<accumulator> make_reference(const engine_context& context);
std::unique_ptr<accumulator> make_cpu(const engine_context& context);
std::unique_ptr<accumulator> make_cuda(engine_context context);

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The three back ends. backprojection_engine::make() has checked their options.

#include <gnuradio/sar/backprojection.h>

namespace gr::sar::bp {

using engine_ptr = std::unique_ptr<backprojection_engine>;

engine_ptr make_reference(const grid& pixels, const backprojection_options& options);

engine_ptr make_cpu(const grid& pixels,
                    const backprojection_options& options,
                    const warning_handler& warn);

engine_ptr make_cuda(const grid& pixels,
                     const backprojection_options& options,
                     const warning_handler& warn);

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Host memory that the GPU copies at the full speed of the bus.

#include <cstddef>
#include <memory>

namespace gr::sar::gpu {

//! Pinning takes longer than a large copy, so the process keeps some that is given back.
//! No copy may be using it by then.
std::shared_ptr<void> borrow_pinned(size_t bytes);

//! Pins memory that is someone else's for as long as the result lasts. Where the driver
//! cannot, copies are only slower.
std::shared_ptr<void> pin(void* memory, size_t bytes);

} // namespace gr::sar::gpu

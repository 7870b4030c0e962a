// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/work_queue.h"

#include <gnuradio/sar/device_buffer.h>

#ifdef SAR_WITH_CUDA
#include "core/gpu/runtime.h"
#endif

namespace gr::sar {
namespace {

void copy_and_wait(void* to, const void* from, size_t bytes, int device)
{
    const auto queue = work_queue::make(backend::cuda, device, 0);
    queue->copy(static_cast<char*>(to), static_cast<const char*>(from), bytes);
    queue->wait();
}

} // namespace

device_buffer::device_buffer(size_t bytes, int device)
    : d_memory(work_queue::make(backend::cuda, device, 0)->allocate(bytes)),
      d_bytes(bytes),
      d_device(device)
{
}

device_buffer::device_buffer(std::shared_ptr<void> memory, size_t bytes, int device)
    : d_memory(std::move(memory)), d_bytes(bytes), d_device(device)
{
    resolve(backend::cuda, device);
#ifdef SAR_WITH_CUDA
    gpu::select(device);
    gpu::check(cudaStreamSynchronize(cudaStreamLegacy), "waiting for an array");
#endif
}

void device_buffer::upload(const void* from) const
{
    copy_and_wait(data(), from, d_bytes, d_device);
}

void device_buffer::download(void* to) const
{
    copy_and_wait(to, data(), d_bytes, d_device);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/work_queue.h"

#include "core/checks.h"
#include "core/host_memory.h"

#ifdef SAR_WITH_CUDA
#include "core/gpu/cuda_queue.h"
#endif

namespace gr::sar {

std::shared_ptr<work_queue> work_queue::make(sar::backend wanted, int device, int threads)
{
    validate_threads(threads);
    const sar::backend resolved = resolve(wanted, device);
#ifdef SAR_WITH_CUDA
    if (resolved == backend::cuda)
        return std::make_shared<gpu::cuda_queue>(device, threads);
#endif
    return std::make_shared<work_queue>(resolved, device, threads);
}

std::shared_ptr<void> work_queue::allocate(size_t bytes) const
{
    return { operator new(bytes), [](void* memory) { operator delete(memory); } };
}

std::shared_ptr<void> work_queue::allocate_on_host(size_t bytes) const
{
    return allocate(bytes);
}

void work_queue::copy_bytes(void* to, const void* from, size_t bytes)
{
    parallel_copy(from, bytes, to, d_threads);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/pinned.h"

#include "core/gpu/runtime.h"

#include <map>
#include <mutex>

namespace gr::sar::gpu {
namespace {

struct pinned_memory {
    std::mutex mutex;
    std::multimap<size_t, memory> spare;
    size_t spare_bytes = 0;
    std::map<void*, int> users; // Several blocks may read one buffer
};

// It is never destroyed, as CUDA may have shut down first.
pinned_memory& process_wide()
{
    static auto& all = *new pinned_memory;
    return all;
}

memory take_or_allocate(size_t size)
{
    pinned_memory& all = process_wide();
    if (const std::lock_guard lock(all.mutex); auto found = all.spare.extract(size)) {
        all.spare_bytes -= size;
        return std::move(found.mapped());
    }
    return allocate(size, place::pinned_host);
}

} // namespace

std::shared_ptr<void> borrow_pinned(size_t bytes)
{
    size_t size = 1 << 16;
    while (size < bytes)
        size *= 2;
    const auto give_back = [size](void* address) {
        constexpr size_t maximum_spare = 1 << 27;
        memory used(address, cudaFreeHost);
        pinned_memory& all = process_wide();
        const std::lock_guard lock(all.mutex);
        if (all.spare_bytes + size <= maximum_spare) {
            all.spare.emplace(size, std::move(used));
            all.spare_bytes += size;
        }
    };
    return { take_or_allocate(size).release(), give_back };
}

std::shared_ptr<void> pin(void* memory, size_t bytes)
{
    pinned_memory& all = process_wide();
    const std::lock_guard lock(all.mutex);
    if (all.users.count(memory) == 0 &&
        cudaHostRegister(memory, bytes, cudaHostRegisterPortable) != cudaSuccess) {
        cudaGetLastError();
        return {};
    }
    ++all.users[memory];
    const auto unpin = [&all](void* address) {
        const std::lock_guard last(all.mutex);
        if (--all.users[address] == 0) {
            all.users.erase(address);
            cudaHostUnregister(address);
        }
    };
    return { memory, unpin };
}

} // namespace gr::sar::gpu

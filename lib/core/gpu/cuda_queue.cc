// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/cuda_queue.h"

#include "core/gpu/pinned.h"
#include "core/host_memory.h"

#include <algorithm>
#include <utility>

namespace gr::sar::gpu {
namespace {

constexpr size_t chunk_bytes = 1 << 23;
// The driver sends so few with the command itself, and does not wait for the stream.
constexpr size_t inline_bytes = 1 << 16;

std::shared_ptr<const stream> urgent_stream(int device)
{
    select(device);
    return std::make_shared<const stream>(priority::urgent);
}

} // namespace

cuda_queue::cuda_queue(int device, int threads)
    : work_queue(backend::cuda, device, threads > 0 ? threads : block_copy_threads()),
      d_stream(urgent_stream(device))
{
}

// Another engine may borrow the chunks next.
cuda_queue::~cuda_queue() { cudaStreamSynchronize(d_stream->get()); }

const stream& cuda_queue::stream() const
{
    select(device());
    return *d_stream;
}

std::shared_ptr<void> cuda_queue::allocate(size_t bytes) const
{
    select(device());
    return gpu::allocate(bytes, place::device);
}

std::shared_ptr<void> cuda_queue::allocate_on_host(size_t bytes) const
{
    select(device());
    const std::shared_ptr<void> pinned = borrow_pinned(bytes);
    return { pinned.get(), [pinned, copies = d_stream](void* /*memory*/) {
                cudaStreamSynchronize(copies->get());
            } };
}

size_t cuda_queue::room() const
{
    select(device());
    return free_memory();
}

std::shared_ptr<void> cuda_queue::pin(void* memory, size_t bytes) const
{
    select(device());
    return gpu::pin(memory, bytes);
}

// Clearing fresh pages takes the kernel longer than filling them takes the bus.
std::future<void> cuda_queue::expect(void* memory, size_t bytes) const
{
    if (bytes <= chunk_bytes || keeps_reading(memory))
        return {};
    return std::async(std::launch::async, map_now, memory, bytes);
}

cudaMemoryType cuda_queue::type_of(const void* memory) const
{
    select(device());
    cudaPointerAttributes found{};
    check(cudaPointerGetAttributes(&found, memory), "locating memory");
    return found.type;
}

bool cuda_queue::reaches(const void* memory) const
{
    const cudaMemoryType type = type_of(memory);
    return type == cudaMemoryTypeDevice || type == cudaMemoryTypeManaged;
}

bool cuda_queue::keeps_reading(const void* memory) const
{
    return type_of(memory) != cudaMemoryTypeUnregistered;
}

void cuda_queue::copy_bytes(void* to, const void* from, size_t bytes)
{
    auto* out = static_cast<char*>(to);
    const auto* in = static_cast<const char*>(from);
    const bool downloads = type_of(to) == cudaMemoryTypeUnregistered;
    if (!downloads && (bytes <= inline_bytes || keeps_reading(from)))
        return d_stream->copy(out, in, bytes);

    for (size_t done = 0; done < bytes; done += chunk_bytes) {
        const size_t some = std::min(chunk_bytes, bytes - done);
        chunk& through = next_chunk(some);
        auto* pinned = static_cast<char*>(through.pinned.get());
        if (downloads) {
            d_stream->copy(pinned, in + done, some);
            through.destination = out + done;
            through.bytes = some;
        } else {
            parallel_copy(in + done, some, pinned, threads());
            d_stream->copy(out + done, pinned, some);
        }
        d_stream->record(through.crossed);
    }
}

void cuda_queue::wait()
{
    for (size_t n = 0; n < d_chunks.size(); ++n)
        if (chunk& oldest = d_chunks[(d_next + n) % d_chunks.size()]; oldest.destination)
            empty(oldest);
    stream().synchronize();
}

cuda_queue::chunk& cuda_queue::next_chunk(size_t bytes)
{
    chunk& next = d_chunks[d_next++ % d_chunks.size()];
    empty(next);
    if (next.capacity < bytes) {
        next.pinned = borrow_pinned(bytes);
        next.capacity = bytes;
    }
    return next;
}

void cuda_queue::empty(chunk& used) const
{
    void* destination = std::exchange(used.destination, nullptr);
    used.crossed.synchronize();
    if (destination)
        parallel_copy(used.pinned.get(), used.bytes, destination, threads());
}

} // namespace gr::sar::gpu

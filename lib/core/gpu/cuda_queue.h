// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/gpu/runtime.h"
#include "core/work_queue.h"

#include <array>

namespace gr::sar::gpu {

/*!
 * \brief A GPU's work_queue: an urgent stream whose copies are fast with any memory.
 *
 * The driver copies ordinary memory on one thread, at a tenth of the bus's speed. Here
 * several threads take it through a ring of pinned chunks, and fill or empty one chunk
 * while the others cross the bus.
 */
class cuda_queue final : public work_queue
{
public:
    cuda_queue(int device, int threads);
    ~cuda_queue() override;

    //! Like every other method, it makes its GPU the calling thread's current device.
    const gpu::stream& stream() const;

    std::shared_ptr<void> allocate(size_t bytes) const override;
    std::shared_ptr<void> allocate_on_host(size_t bytes) const override;
    size_t room() const override;
    std::shared_ptr<void> pin(void* memory, size_t bytes) const override;
    std::future<void> expect(void* memory, size_t bytes) const override;
    bool reaches(const void* memory) const override;
    bool keeps_reading(const void* memory) const override;
    void wait() override;

private:
    struct chunk {
        std::shared_ptr<void> pinned;
        size_t capacity = 0;
        event crossed{ event::spins };
        void* destination = nullptr; //!< Where a download still has to go
        size_t bytes = 0;
    };

    void copy_bytes(void* to, const void* from, size_t bytes) override;
    cudaMemoryType type_of(const void* memory) const;
    chunk& next_chunk(size_t bytes);
    void empty(chunk& used) const;

    std::shared_ptr<const gpu::stream> d_stream; // First, as making it selects the device
    std::array<chunk, 4> d_chunks;
    size_t d_next = 0;
};

inline const stream& stream_of(const work_queue& on_gpu)
{
    return static_cast<const cuda_queue&>(on_gpu).stream();
}

} // namespace gr::sar::gpu

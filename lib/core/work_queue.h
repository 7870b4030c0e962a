// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/lanes.h"

#include <gnuradio/sar/backend.h>

#include <future>
#include <memory>
#include <vector>

namespace gr::sar {

class work_queue;

namespace gpu {
template <class Step>
void launch_step(const work_queue& queue, int rows, const Step& step);
} // namespace gpu

/*!
 * \brief A back end's memory, and the copies and steps that work on it, in order.
 *
 * This one is the CPU's, where they are done when a call returns. A GPU only queues them.
 */
class work_queue
{
public:
    //! \p threads run the CPU's steps or the GPU's copies; 0 chooses.
    static std::shared_ptr<work_queue> make(sar::backend wanted, int device, int threads);

    work_queue(sar::backend resolved, int device, int threads)
        : d_backend(resolved), d_device(device), d_threads(threads)
    {
    }
    virtual ~work_queue() = default;

    sar::backend backend() const { return d_backend; }
    bool on_gpu() const { return d_backend == backend::cuda; }
    int device() const { return d_device; }
    int threads() const { return d_threads; }

    //! Memory for steps, and host memory that copies quickly. Neither is cleared.
    virtual std::shared_ptr<void> allocate(size_t bytes) const;
    virtual std::shared_ptr<void> allocate_on_host(size_t bytes) const;
    //! The bytes that allocate() could still give.
    virtual size_t room() const { return SIZE_MAX; }
    //! Makes the caller's own memory copy as quickly, for as long as the result lasts.
    virtual std::shared_ptr<void> pin(void* /*memory*/, size_t /*bytes*/) const
    {
        return {};
    }

    //! Readies fresh memory that copies are about to fill, for as long as the result
    //! lasts.
    virtual std::future<void> expect(void* /*memory*/, size_t /*bytes*/) const
    {
        return {};
    }

    //! Whether steps can use this memory where it is.
    virtual bool reaches(const void* /*memory*/) const { return true; }
    //! Whether copies and steps go on reading this memory until wait() returns.
    virtual bool keeps_reading(const void* /*memory*/) const { return false; }

    //! From and to any memory. What goes to the host is there after wait().
    template <class T>
    void copy(T* to, const T* from, size_t count)
    {
        if (count > 0)
            copy_bytes(to, from, count * sizeof(T)); // NOLINT(bugprone-sizeof-expression)
    }

    //! lanes.h says what a step is.
    template <class Step>
    void run(int rows, const Step& step)
    {
#ifdef SAR_WITH_CUDA
        if (on_gpu())
            return gpu::launch_step(*this, rows, step);
#endif
        run_on_host(rows, d_threads, step);
    }

    virtual void wait() {}

private:
    virtual void copy_bytes(void* to, const void* from, size_t bytes);

    sar::backend d_backend;
    int d_device;
    int d_threads;
};

//! An array in a queue's memory.
template <class T>
class work_array
{
public:
    //! Growing loses the contents, and first waits for a GPU to finish with them.
    T* reserve(const work_queue& queue, size_t count)
    {
        if (count > d_size) {
            // Sizes that creep up would otherwise stall the GPU again and again.
            const size_t size = std::max(count, 2 * d_size);
            *this = {};
            d_memory =
                queue.allocate(size * sizeof(T)); // NOLINT(bugprone-sizeof-expression)
            d_size = size;
        }
        return data();
    }

    T* upload(work_queue& queue, const std::vector<T>& values)
    {
        queue.copy(reserve(queue, values.size()), values.data(), values.size());
        return data();
    }

    T* data() const { return static_cast<T*>(d_memory.get()); }

private:
    std::shared_ptr<void> d_memory;
    size_t d_size = 0;
};

} // namespace gr::sar

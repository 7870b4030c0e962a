// SPDX-License-Identifier: GPL-3.0-or-later

// Each input row crosses the bus once and stays on the device while it is needed.

#include "core/gpu/cuda_queue.h"
#include "core/resampling/cuda_kernels.h"
#include "core/resampling/cuda_scene.h"
#include "core/resampling/interpolator.h"
#include "core/resampling/row_window.h"

namespace gr::sar::resampling {
namespace {

struct device_memory {
    using buffer = gpu::buffer<sample>;
    work_queue* queue;

    static buffer allocate(size_t pixels) { return buffer(gpu::place::device, pixels); }

    void copy(sample* to, const sample* from, size_t pixels) const
    {
        queue->copy(to, from, pixels);
    }
};

class cuda_interpolator final : public interpolator
{
public:
    explicit cuda_interpolator(work_queue& queue) : d_queue(queue), d_window({ &queue })
    {
    }

    void begin(const plan& planned) override
    {
        d_scene.assign(planned, gpu::stream_of(d_queue));
        d_window.begin(planned.scene().az.length, planned.scene().rg.length);
    }

    void hold(row_range rows) override
    {
        gpu::select(d_queue.device());
        d_window.hold(rows);
    }

    void add(const complex* pixels, size_t count) override
    {
        d_queue.copy(d_window.append(count), as_samples(pixels), count);
    }

    void resample(const strip_view& strip) override
    {
        const scene& given = d_scene.get();
        cudaStream_t stream = gpu::stream_of(d_queue).get();
        if (const row_range fresh = d_window.take_new_rows();
            given.has_carrier() && !fresh.empty())
            launch_remove_carrier(given, d_window.view(), fresh, stream);
        launch_resample(given, d_window.view(), strip, stream);
    }

private:
    work_queue& d_queue;
    cuda_scene d_scene;
    row_window<device_memory> d_window; // Freeing its old memory waits for the device
};

} // namespace

std::unique_ptr<interpolator> make_cuda(work_queue& queue)
{
    return std::make_unique<cuda_interpolator>(queue);
}

} // namespace gr::sar::resampling

// SPDX-License-Identifier: GPL-3.0-or-later

// Each input row crosses the bus once and stays on the device while it is needed. A
// strip's positions and pixels are used once, so the kernel reads and writes them in
// pinned host memory, which keeps both directions of the bus busy.

#include "core/resampling/cuda_kernels.h"
#include "core/resampling/cuda_scene.h"
#include "core/resampling/interpolator.h"
#include "core/resampling/row_window.h"

#include <cstring>

namespace gr::sar::resampling {
namespace {

struct device_memory {
    using buffer = gpu::buffer<parts<float>>;

    const gpu::stream* stream;

    static buffer allocate(size_t pixels) { return buffer(gpu::place::device, pixels); }

    // It waits, because the memory that it copies from may be about to be freed.
    void copy(parts<float>* to, const parts<float>* from, size_t pixels) const
    {
        stream->copy(to, from, pixels);
        stream->synchronize();
    }
};

class cuda_interpolator final : public interpolator
{
public:
    void begin(const plan& planned) override
    {
        d_scene.assign(planned, d_stream);
        d_window.begin(planned.scene().az.length, planned.scene().rg.length);
    }

    void hold(row_range rows) override { d_window.hold(rows); }

    void add(const complex* pixels, size_t count) override
    {
        constexpr size_t most_staged = 1 << 20;
        d_staging.reserve(std::min(most_staged, input_pixels()));
        while (count > 0) {
            if (d_staged == d_staging.size())
                wait();
            // In parts, so that one crosses the bus while the next is staged.
            const size_t part =
                std::min({ count, d_staging.size() - d_staged, most_staged / 4 });
            parts<float>* staged = d_staging.data() + d_staged;
            std::memcpy(staged, pixels, part * sizeof(complex));
            d_stream.copy(d_window.append(part), staged, part);
            d_staged += part;
            pixels += part;
            count -= part;
        }
    }

    strip_view open_strip(int rows, int cols) override
    {
        const size_t pixels = static_cast<size_t>(rows) * cols;
        d_positions.reserve(2 * pixels);
        d_out.reserve(pixels);
        return {
            d_positions.data(), d_positions.data() + pixels, d_out.data(), rows, cols
        };
    }

    void resample(const strip_view& strip) override
    {
        const scene& given = d_scene.get();
        if (const row_range fresh = d_window.take_new_rows();
            given.has_carrier() && !fresh.empty())
            launch_remove_carrier(given, d_window.view(), fresh, d_stream.get());
        launch_resample(given, d_window.view(), strip, d_stream.get());
        wait();
    }

private:
    size_t input_pixels() const
    {
        return static_cast<size_t>(d_scene.get().az.length) * d_scene.get().rg.length;
    }

    void wait()
    {
        d_stream.synchronize();
        d_staged = 0;
    }

    cuda_scene d_scene;
    row_window<device_memory> d_window{ { &d_stream } };
    gpu::buffer<parts<float>> d_staging{ gpu::place::pinned_host };
    size_t d_staged = 0;
    gpu::buffer<double> d_positions{ gpu::place::pinned_host };
    gpu::buffer<parts<float>> d_out{ gpu::place::pinned_host };
    gpu::stream d_stream; // Last, so that it finishes before the buffers go
};

} // namespace

std::unique_ptr<interpolator> make_cuda()
{
    return std::make_unique<cuda_interpolator>();
}

} // namespace gr::sar::resampling

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/fft/batch_fft.h"
#include "core/gpu/cuda_queue.h"
#include "core/gpu/fft_plan.h"

#include <algorithm>

namespace gr::sar {
namespace {

// One plan does every group of rows, however full, so rounding never depends on that.
class cuda_fft final : public batch_fft
{
public:
    cuda_fft(const work_queue& queue, int length, int rows)
        : d_queue(queue),
          d_length(length),
          d_group(std::clamp((1 << 20) / length, 1, rows)),
          d_plan(length, d_group, gpu::stream_of(queue)),
          d_rows(gpu::place::device, d_length * d_group * divide_up(rows, d_group))
    {
        gpu::stream_of(queue).zero(d_rows.data(), d_rows.size());
    }

    complex* data() override { return d_rows.data(); }

    void run(int rows, direction sign) override
    {
        gpu::select(d_queue.device());
        for (int first = 0; first < rows; first += d_group)
            d_plan.run(data() + first * d_length, sign);
    }

private:
    const work_queue& d_queue;
    size_t d_length;
    int d_group;
    gpu::fft_plan d_plan;
    gpu::buffer<complex> d_rows; // Last, as freeing it waits for the plan's work
};

} // namespace

std::unique_ptr<batch_fft> make_cuda_fft(const work_queue& queue, int length, int rows)
{
    return std::make_unique<cuda_fft>(queue, length, rows);
}

} // namespace gr::sar

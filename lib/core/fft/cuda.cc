// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/fft/batch_fft.h"
#include "core/gpu/fft_plan.h"

namespace gr::sar {
namespace {

class cuda_fft final : public batch_fft
{
public:
    cuda_fft(int length, int rows)
        : d_length(length),
          d_host(gpu::place::pinned_host, d_length * rows),
          d_device(gpu::place::device, d_length * rows),
          d_plan(length, rows, d_stream)
    {
        d_stream.zero(d_device.data(), d_device.size());
    }

    complex* data() override { return d_host.data(); }

    void run(int rows, direction sign) override
    {
        // One plan does the whole batch, however full, so rounding never depends on that.
        d_stream.copy(d_device.data(), d_host.data(), rows * d_length);
        d_plan.run(d_device.data(), sign);
        d_stream.copy(d_host.data(), d_device.data(), rows * d_length);
        d_stream.synchronize();
    }

private:
    size_t d_length;
    gpu::buffer<complex> d_host;
    gpu::buffer<complex> d_device;
    gpu::stream d_stream{ gpu::priority::urgent }; // The host waits for it
    gpu::fft_plan d_plan;
};

} // namespace

std::unique_ptr<batch_fft> make_cuda_fft(int length, int rows)
{
    return std::make_unique<cuda_fft>(length, rows);
}

} // namespace gr::sar

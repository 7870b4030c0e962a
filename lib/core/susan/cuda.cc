// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/parallel.h"
#include "core/susan/backends.h"
#include "core/susan/cuda_strip.h"

namespace gr::sar::susan {
namespace {

class cuda_filter final : public strip_filter
{
public:
    explicit cuda_filter(int threads) : d_threads(threads) {}

private:
    static constexpr size_t piece = 1 << 17; //!< The floats that a thread copies at once

    // The driver copies ordinary memory on one thread, at a fraction of the bus's speed.
    // So several threads take a large strip by way of pinned memory.
    void filter(const recipe& how,
                const susan_strip& strip,
                const float* in,
                float* out,
                std::vector<corner>& corners) override
    {
        const size_t floats = input_floats(how, strip);
        const bool staged = d_threads != 1 && floats >= 4 * piece;
        if (staged) {
            d_staging.reserve(floats);
            copy(in, floats, d_staging.data());
        }
        d_device.upload(how, strip, staged ? d_staging.data() : in);
        d_device.filter(how, strip);
        const bool staged_out = staged && out != nullptr;
        d_device.read(how, strip, staged_out ? d_staging.data() : out, corners);
        if (staged_out)
            copy(d_staging.data(), output_floats(strip), out);
    }

    void copy(const float* from, size_t count, float* to) const
    {
        parallel_for(static_cast<int>(divide_up(count, piece)), d_threads, [=](int n) {
            const size_t first = n * piece;
            std::copy_n(from + first, std::min(piece, count - first), to + first);
        });
    }

    int d_threads;
    gpu::buffer<float> d_staging{ gpu::place::pinned_host };
    cuda_strip d_device;
};

} // namespace

std::unique_ptr<strip_filter> make_cuda_filter(int threads)
{
    return std::make_unique<cuda_filter>(threads);
}

} // namespace gr::sar::susan

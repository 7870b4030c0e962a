// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/parallel.h"
#include "core/susan/backends.h"
#include "core/susan/cuda_kernels.h"
#include "core/susan/cuda_strip.h"

namespace gr::sar::susan {
namespace {

size_t input_floats(const recipe& how, const susan_strip& strip)
{
    return static_cast<size_t>(strip.input.count()) * strip.cols *
           (how.complex_input ? 2 : 1);
}

size_t output_floats(const susan_strip& strip)
{
    return static_cast<size_t>(strip.output.count()) * strip.cols;
}

} // namespace

void cuda_strip::upload(const recipe& how, const susan_strip& strip, const float* in)
{
    const size_t floats = input_floats(how, strip);
    d_in.reserve(floats);
    d_stream.copy(d_in.data(), in, floats);
}

void cuda_strip::filter(const recipe& how, const susan_strip& strip)
{
    job work(how, strip);
    d_result.reserve(work.worked_pixels());
    work.in = d_in.data();
    work.result = d_result.data();
    if (how.mode == susan_mode::despeckle) {
        d_cleaned.reserve(work.worked_pixels());
        d_repeat.reserve(work.tiles());
        d_stream.zero(d_repeat.data(), work.tiles());
        work.cleaned = d_cleaned.data();
        work.repeat = d_repeat.data();
    }
    launch_pass(work, d_stream);
    if (how.mode == susan_mode::despeckle) {
        launch_pass(work.again(), d_stream);
    } else if (how.mode == susan_mode::corners) {
        // No two corners are neighbours.
        d_corners.reserve(static_cast<size_t>(divide_up(strip.output.count(), 2)) *
                          divide_up(strip.cols, 2));
        d_stream.zero(d_count.data(), 1);
        launch_corner_search(work.again(), d_corners.data(), d_count.data(), d_stream);
    }
}

void cuda_strip::read(const recipe& how,
                      const susan_strip& strip,
                      float* out,
                      std::vector<corner>& corners)
{
    if (out)
        d_stream.copy(out,
                      d_result.data() + job(how, strip).index(strip.output.first, 0),
                      output_floats(strip));
    unsigned count = 0;
    if (how.mode == susan_mode::corners)
        d_stream.copy(&count, d_count.data(), 1);
    d_stream.synchronize();
    if (count == 0)
        return;
    corners.resize(corners.size() + count);
    d_stream.copy(&corners[corners.size() - count], d_corners.data(), count);
    d_stream.synchronize();
}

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

// SPDX-License-Identifier: GPL-3.0-or-later

// The filter in one round trip. Padding never crosses the bus.

#include "core/gpu/fft_plan.h"
#include "core/portable.h"
#include "core/range_compression/batch_filter.h"

#include <cuComplex.h>

#include <utility>

namespace gr::sar {
namespace {

constexpr int threads = 256;

// A row of blocks for each row of samples.
__global__ void apply_response(filter_shape shape,
                               const cuComplex* spectra,
                               const cuComplex* response,
                               cuComplex* filtered)
{
    const int place = static_cast<int>(blockIdx.x * threads + threadIdx.x);
    if (place >= shape.inverse_length)
        return;
    const size_t row = blockIdx.y;
    const cuComplex* source =
        spectra + row * shape.channels * shape.forward_length + shape.source_of(place);
    cuComplex value = *source;
    if (shape.channels == 2)
        value = cuCmulf(value, cuConjf(source[shape.forward_length]));
    filtered[row * shape.inverse_length + place] = cuCmulf(value, response[place]);
}

class cuda_filter final : public batch_filter
{
public:
    cuda_filter(const filter_shape& shape, const std::vector<complex>& response, int rows)
        : d_shape(shape),
          d_input(gpu::place::pinned_host, size(shape.samples, rows * shape.channels)),
          d_output(gpu::place::pinned_host, size(shape.bins, rows)),
          d_spectra(gpu::place::device,
                    size(shape.forward_length, rows * shape.channels)),
          d_filtered(gpu::place::device, size(shape.inverse_length, rows)),
          d_forward(shape.forward_length, rows * shape.channels, d_stream),
          d_inverse(shape.inverse_length, rows, d_stream)
    {
        d_stream.upload(d_response, response.data(), response.size());
        d_stream.synchronize();
    }

    complex* input(int row, int channel) override
    {
        return d_input.data() + size(d_shape.samples, row * d_shape.channels + channel);
    }

    // One plan does the whole batch, however full, so rounding never depends on that.
    void start(int rows) override
    {
        d_stream.zero(d_spectra.data(), d_spectra.size());
        copy_rows(d_spectra.data(),
                  d_shape.forward_length,
                  d_input.data(),
                  d_shape.samples,
                  rows * d_shape.channels);
        d_forward.run(d_spectra.data(), batch_fft::forward);
        const dim3 blocks(divide_up(d_shape.inverse_length, threads),
                          d_filtered.size() / d_shape.inverse_length);
        apply_response<<<blocks, threads, 0, d_stream.get()>>>(
            d_shape, on_device(d_spectra), on_device(d_response), on_device(d_filtered));
        gpu::check(cudaGetLastError(), "filtering pulses");
        d_inverse.run(d_filtered.data(), batch_fft::inverse);
        copy_rows(d_output.data(),
                  d_shape.bins,
                  d_filtered.data(),
                  d_shape.inverse_length,
                  rows);
        d_running = true;
    }

    complex* output(int row) override
    {
        if (std::exchange(d_running, false))
            d_stream.synchronize();
        return d_output.data() + size(d_shape.bins, row);
    }

private:
    static size_t size(size_t length, size_t rows) { return length * rows; }

    static cuComplex* on_device(const gpu::buffer<complex>& samples)
    {
        return reinterpret_cast<cuComplex*>(samples.data());
    }

    // Copies as much of each row as both sides have.
    void
    copy_rows(complex* to, int to_length, const complex* from, int from_length, int rows)
    {
        gpu::check(cudaMemcpy2DAsync(to,
                                     to_length * sizeof(complex),
                                     from,
                                     from_length * sizeof(complex),
                                     std::min(to_length, from_length) * sizeof(complex),
                                     rows,
                                     cudaMemcpyDefault,
                                     d_stream.get()),
                   "copying pulses");
    }

    filter_shape d_shape;
    gpu::buffer<complex> d_input;
    gpu::buffer<complex> d_output;
    gpu::buffer<complex> d_spectra;
    gpu::buffer<complex> d_filtered;
    gpu::buffer<complex> d_response;
    gpu::stream d_stream{ gpu::priority::urgent }; // The host waits for it
    gpu::fft_plan d_forward;
    gpu::fft_plan d_inverse;
    bool d_running = false;
};

} // namespace

std::unique_ptr<batch_filter> make_cuda_filter(const filter_shape& shape,
                                               const std::vector<complex>& response,
                                               int rows)
{
    return std::make_unique<cuda_filter>(shape, response, rows);
}

} // namespace gr::sar

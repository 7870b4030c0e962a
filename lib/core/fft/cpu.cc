// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/fft/batch_fft.h"

#include <fftw3.h>

#include <mutex>

namespace gr::sar {
namespace {

class cpu_fft final : public batch_fft
{
public:
    cpu_fft(int length, size_t rows, int threads)
        : d_length(length),
          d_threads(threads),
          d_data(fftwf_alloc_complex(d_length * rows), fftwf_free)
    {
        if (!d_data)
            throw std::bad_alloc();
        // Other blocks plan too, under a lock of GNU Radio's that engines cannot see.
        static std::once_flag once;
        std::call_once(once, fftwf_make_planner_thread_safe);
        // Measured plans differ from run to run, and so would their rounding.
        d_forward.reset(fftwf_plan_dft_1d(
            length, d_data.get(), d_data.get(), FFTW_FORWARD, FFTW_ESTIMATE));
        d_inverse.reset(fftwf_plan_dft_1d(
            length, d_data.get(), d_data.get(), FFTW_BACKWARD, FFTW_ESTIMATE));
    }

    complex* data() override { return reinterpret_cast<complex*>(d_data.get()); }

    void run(int rows, direction sign) override
    {
        parallel_for(rows, d_threads, [&](int r) {
            fftwf_complex* row = d_data.get() + r * d_length;
            fftwf_execute_dft((sign == forward ? d_forward : d_inverse).get(), row, row);
        });
    }

private:
    using plan = std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan)>;

    size_t d_length;
    int d_threads;
    std::unique_ptr<fftwf_complex, void (*)(void*)> d_data;
    plan d_forward{ nullptr, fftwf_destroy_plan };
    plan d_inverse{ nullptr, fftwf_destroy_plan };
};

} // namespace

std::unique_ptr<batch_fft> make_cpu_fft(int length, int rows, int threads)
{
    return std::make_unique<cpu_fft>(length, rows, threads);
}

} // namespace gr::sar

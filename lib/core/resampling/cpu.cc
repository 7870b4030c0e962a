// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/parallel.h"
#include "core/resampling/cpu_kernels.h"
#include "core/resampling/host_interpolator.h"

namespace gr::sar::resampling {
namespace {

class cpu_interpolator final : public host_interpolator
{
public:
    explicit cpu_interpolator(int threads) : d_threads(threads) {}

    void resample(const strip_view& strip) override
    {
        const scene& given = planned().scene();
        const rows_view rows = input();
        if (const row_range fresh = take_new_rows(); given.has_carrier())
            parallel_for(fresh.count(), d_threads, [&](int i) {
                remove_carrier_simd(given, rows, fresh.first + i);
            });

        const int across = divide_up(strip.cols, cpu_tile_cols);
        parallel_for(
            across * divide_up(strip.rows, cpu_tile_rows), d_threads, [&](int i) {
                resample_tile_simd(given,
                                   rows,
                                   strip,
                                   i / across * cpu_tile_rows,
                                   i % across * cpu_tile_cols);
            });
    }

private:
    int d_threads;
};

} // namespace

std::unique_ptr<interpolator> make_cpu(int threads)
{
    return std::make_unique<cpu_interpolator>(threads);
}

} // namespace gr::sar::resampling

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/resampling/strip_resampler.h"
#include "core/memory_limit.h"
#include "core/parallel.h"
#include "core/require.h"
#include "core/resampling/positions.h"

#include <algorithm>
#include <numeric>

namespace gr::sar::resampling {
namespace {

std::unique_ptr<interpolator> make_interpolator(const resampling_options& options)
{
    if (options.backend == backend::reference)
        return make_reference();
#ifdef SAR_WITH_CUDA
    if (options.backend == backend::cuda)
        return make_cuda();
#endif
    return make_cpu(options.threads);
}

int strip_rows_for(const resampling_options& options, const grid& output)
{
    constexpr int usual_pixels = 1 << 18;
    const int rows =
        std::min(options.strip_rows > 0 ? options.strip_rows
                                        : divide_up(usual_pixels, output.cols()),
                 output.rows());
    constexpr double bytes_a_pixel = 2 * sizeof(double) + sizeof(complex);
    if (options.strip_rows > 0)
        require_memory(bytes_a_pixel * rows * output.cols(),
                       fmt::format("a strip of {} rows", rows));
    return rows;
}

} // namespace

strip_resampler::strip_resampler(resampling_options options, warning_handler warn)
    : d_options(std::move(options)), d_warn(std::move(warn))
{
    validate(d_options);
    wanted_shape(d_options);
    d_options.backend = resolve(d_options.backend);
    // The host only finds positions then, and its team would wait for the cores that the
    // neighbouring blocks are using.
    if (d_options.backend == backend::cuda && d_options.threads == 0)
        d_options.threads = divide_up(omp_get_max_threads(), 2);
    d_interpolator = make_interpolator(d_options);
}

const image_info& strip_resampler::begin(const image_info& input,
                                         std::optional<image_shape> streamed)
{
    d_output = output_grid_of(input, d_options, streamed);
    d_plan = std::make_unique<const plan>(input, d_options);
    d_interpolator->begin(*d_plan);
    d_strip_rows = strip_rows_for(d_options, d_output.info.grid);
    d_row = d_first_allowed = 0;
    d_received = d_wanted_end = 0;
    d_held = {};
    d_has_values = false;
    d_first_ahead.clear();
    if (!streamed)
        look_ahead();
    return d_output.info;
}

void strip_resampler::look_ahead()
{
    const int rows = d_output.info.grid.rows();
    const int cols = d_output.info.grid.cols();
    const footprint& az = d_plan->scene().az;
    d_first_ahead.assign(rows + 1, az.length);
    constexpr int rows_a_task = 16;
    parallel_for(divide_up(rows, rows_a_task), d_options.threads, [&](int task) {
        std::vector<double> y(cols);
        const int end = std::min(rows, (task + 1) * rows_a_task);
        for (int row = task * rows_a_task; row < end; ++row) {
            place_row(d_output.y, d_options.az_offsets, nullptr, row, cols, y.data());
            if (const row_range read = rows_read(az, y.data(), cols); !read.empty())
                d_first_ahead[row] = read.first;
        }
    });
    for (int row = rows - 1; row >= 0; --row)
        d_first_ahead[row] = std::min(d_first_ahead[row], d_first_ahead[row + 1]);
}

int strip_resampler::strip_rows() const
{
    return std::min(d_strip_rows, d_output.info.grid.rows() - d_row);
}

size_t strip_resampler::strip_pixels() const
{
    return static_cast<size_t>(strip_rows()) * d_output.info.grid.cols();
}

size_t strip_resampler::pixels_in(int input_rows) const
{
    return static_cast<size_t>(input_rows) * d_plan->scene().rg.length;
}

void strip_resampler::place(const float* az_offsets, const float* rg_offsets)
{
    const int cols = d_output.info.grid.cols();
    const footprint& az = d_plan->scene().az;
    d_strip = d_interpolator->open_strip(strip_rows(), cols);
    std::vector<row_range> reads(d_strip.rows);
    parallel_for(d_strip.rows, d_options.threads, [&](int i) {
        const size_t start = static_cast<size_t>(i) * cols;
        const auto from = [start](const float* all) { return all ? all + start : all; };
        double* y = d_strip.y + start;
        double* x = d_strip.x + start;
        place_row(d_output.y, d_options.az_offsets, from(az_offsets), d_row + i, cols, y);
        place_row(d_output.x, d_options.rg_offsets, from(rg_offsets), d_row + i, cols, x);
        reads[i] = rows_read(az, y, cols);
    });

    const row_range read =
        std::accumulate(reads.begin(), reads.end(), row_range(), joined);
    pass_over(reads);
    d_held.first = read.empty() ? d_first_allowed : std::min(read.first, d_first_allowed);
    d_held.end = std::max({ d_held.first, d_held.end, read.empty() ? 0 : read.end });
    d_interpolator->hold(d_held);

    const bool is_last = d_row + d_strip.rows == d_output.info.grid.rows();
    d_wanted_end = pixels_in(is_last ? az.length : d_held.end);
}

// Row by row, so that whether offsets are refused does not depend on the strips' height.
void strip_resampler::pass_over(const std::vector<row_range>& reads)
{
    const bool streamed = d_first_ahead.empty();
    int row = d_row;
    for (const row_range& read : reads) {
        if (!read.empty() && read.first < d_first_allowed) {
            require(streamed, "the azimuth offsets changed while they were in use");
            refuse("the azimuth offsets of output row {} reach back to input row {}, "
                   "which is no longer held; raise look_back to {} or more, "
                   "or give the offsets as arrays",
                   row,
                   read.first,
                   d_options.look_back + d_first_allowed - read.first);
        }
        ++row;
        if (!streamed)
            d_first_allowed = d_first_ahead[row];
        else if (!read.empty() && d_options.address != address_mode::repeat)
            d_first_allowed = std::max(d_first_allowed, read.first - d_options.look_back);
    }
}

void strip_resampler::add(const complex* pixels, size_t count)
{
    const size_t first = std::max(d_received, pixels_in(d_held.first));
    const size_t end = std::min(d_received + count, pixels_in(d_held.end));
    if (first < end)
        d_interpolator->add(pixels + (first - d_received), end - first);
    d_received += count;
}

const complex* strip_resampler::make()
{
    d_interpolator->resample(d_strip);
    for (size_t i = 0; !d_has_values && i < strip_pixels(); ++i)
        d_has_values = d_plan->scene().has_value_at(d_strip.y[i], d_strip.x[i]);
    d_row += d_strip.rows;
    if (done() && !d_has_values && d_warn)
        d_warn(fmt::format("every pixel is the fill value: "
                           "the offsets lead outside the input{}",
                           d_plan->scene().has_doppler_table()
                               ? ", or its times and ranges are outside the Doppler table"
                               : ""));
    return reinterpret_cast<const complex*>(d_strip.out);
}

} // namespace gr::sar::resampling

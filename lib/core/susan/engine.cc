// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/checks.h"
#include "core/memory_limit.h"
#include "core/parallel.h"
#include "core/require.h"
#include "core/susan/backends.h"
#include "core/susan/job.h"
#include <gnuradio/sar/grid.h>

#include <atomic>
#include <tuple>
#include <utility>

namespace gr::sar::susan {
namespace {

std::unique_ptr<strip_filter> make_filter(const susan_options& options)
{
#ifdef SAR_WITH_CUDA
    if (options.backend == backend::cuda)
        return make_cuda_filter(options.threads);
#endif
    return options.backend == backend::reference ? make_reference_filter()
                                                 : make_cpu_filter(options.threads);
}

constexpr auto comes_first = [](const corner& a, const corner& b) {
    return std::tie(b.score, a.row, a.col) < std::tie(a.score, b.row, b.col);
};

class engine final : public susan_engine
{
public:
    engine(item_type type, const susan_options& options, warning_handler warn)
        : d_type(type),
          d_options(settled(type, options)),
          d_recipe(recipe::of(type, d_options)),
          d_filter(make_filter(d_options)),
          d_warn(std::move(warn))
    {
    }

    const susan_options& options() const override { return d_options; }

    void set_thresholds(std::optional<double> threshold,
                        std::optional<double> geometric_threshold) override
    {
        susan_options changed = d_options;
        changed.threshold = threshold;
        changed.geometric_threshold = geometric_threshold;
        d_options = settled(d_type, changed);
        d_recipe = recipe::of(d_type, d_options);
    }

    susan_strip strip_at(int first_row, int rows, int cols) const override
    {
        validate_shape(rows, cols);
        const row_range output{
            first_row, first_row + std::min(strip_rows(cols), rows - first_row)
        };
        const row_range input =
            widened(output, d_recipe.halo() + d_recipe.margin(), rows);
        constexpr double most_bytes_a_pixel = 24;
        if (first_row == 0 && cols > usual_strip_pixels / tile_height)
            require_memory(most_bytes_a_pixel * input.count() * cols,
                           fmt::format("a strip of an image {} pixels wide", cols));
        return { rows, cols, output, input };
    }

    void filter(const susan_strip& strip, const float* in, float* out) override
    {
        warn_if_negative(in, strip.input.count(), strip.cols);
        d_filter->filter(d_recipe, strip, in, out, d_corners);
        const auto most = d_options.max_corners;
        if (most && static_cast<int64_t>(d_corners.size()) > *most) {
            std::nth_element(d_corners.begin(),
                             d_corners.begin() + *most,
                             d_corners.end(),
                             comes_first);
            d_corners.resize(*most);
        }
    }

    std::vector<corner> take_corners() override
    {
        std::sort(d_corners.begin(), d_corners.end(), comes_first);
        return std::exchange(d_corners, {});
    }

private:
    static constexpr int usual_strip_pixels = 1 << 21;

    int strip_rows(int cols) const
    {
        if (d_options.strip_rows > 0)
            return d_options.strip_rows;
        // The first pass then works on whole tiles.
        return std::max(usual_strip_pixels / cols / tile_height, 4) * tile_height -
               2 * d_recipe.margin();
    }

    // An image in dB that is taken for intensity would come back unfiltered.
    void warn_if_negative(const float* pixels, int rows, size_t cols)
    {
        if (!d_warn || d_recipe.mode != susan_mode::despeckle || d_recipe.complex_input ||
            d_recipe.input_scale == pixel_scale::db)
            return;
        // On one thread this takes as long as all that a GPU has to do.
        std::atomic<bool> found = false;
        parallel_for(divide_up(rows, tile_height), d_options.threads, [&](int band) {
            const float* first = pixels + cols * tile_height * band;
            const float* end = pixels + cols * std::min((band + 1) * tile_height, rows);
            if (std::count_if(first, end, [](float x) { return x < 0; }) > 0)
                found = true;
        });
        if (!found)
            return;
        std::exchange(d_warn, {})(
            fmt::format("some pixels have a negative {} and are left as they are; if the "
                        "image is in dB, set its scale to db",
                        name_of(d_recipe.input_scale)));
    }

    item_type d_type;
    susan_options d_options;
    recipe d_recipe;
    std::unique_ptr<strip_filter> d_filter;
    warning_handler d_warn;
    std::vector<corner> d_corners;
};

} // namespace
} // namespace gr::sar::susan

namespace gr::sar {

std::unique_ptr<susan_engine>
susan_engine::make(item_type type, const susan_options& options, warning_handler warn)
{
    return std::make_unique<susan::engine>(type, options, std::move(warn));
}

} // namespace gr::sar

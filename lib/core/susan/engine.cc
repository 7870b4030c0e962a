// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/checks.h"
#include "core/memory_limit.h"
#include "core/require.h"
#include "core/susan/backends.h"
#include "core/susan/job.h"
#include "core/susan/steps.h"
#include <gnuradio/sar/grid.h>

#include <tuple>
#include <utility>

namespace gr::sar::susan {
namespace {

std::unique_ptr<strip_filter> make_filter(work_queue& queue)
{
#ifdef SAR_WITH_CUDA
    if (queue.on_gpu())
        return make_cuda_filter(queue);
#endif
    return queue.backend() == backend::reference ? make_reference_filter()
                                                 : make_cpu_filter(queue.threads());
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
          d_queue(
              work_queue::make(d_options.backend, d_options.device, d_options.threads)),
          d_filter(make_filter(*d_queue)),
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
        constexpr double max_bytes_per_pixel = 24;
        if (first_row == 0 && cols > default_strip_pixels / tile_height)
            require_memory(max_bytes_per_pixel * input.count() * cols,
                           fmt::format("a strip of an image {} pixels wide", cols));
        return { rows, cols, output, input };
    }

    void filter(const susan_strip& strip, const float* in, float* out) override
    {
        d_recipe.lists_corners = d_recipe.mode == susan_mode::corners;
        start(strip, in, out);
        finish(strip.input);
    }

    void filter_image(const float* in,
                      int rows,
                      int cols,
                      float* out,
                      const std::function<void()>& between_strips) override
    {
        d_recipe.lists_corners = d_recipe.mode == susan_mode::corners && out == nullptr;
        const size_t width = cols;
        const auto expected =
            d_queue->expect(out, out ? sizeof(float) * rows * width : 0);
        for (susan_strip strip = strip_at(0, rows, cols); !strip.output.empty();
             strip = strip_at(strip.output.end, rows, cols)) {
            start(strip,
                  in + strip.input.first * width * floats_in(d_type),
                  out ? out + strip.output.first * width : nullptr);
            try {
                if (between_strips)
                    between_strips();
            } catch (const std::exception&) {
                d_queue->wait(); // The output may be about to go.
                throw;
            }
        }
        finish({ 0, rows });
    }

    std::vector<corner> take_corners() override
    {
        d_recipe.min_score = 0;
        std::sort(d_corners.begin(), d_corners.end(), comes_first);
        return std::exchange(d_corners, {});
    }

private:
    static constexpr int default_strip_pixels = 1 << 21;

    int strip_rows(int cols) const
    {
        if (d_options.strip_rows > 0)
            return d_options.strip_rows;
        // The first pass then works on whole tiles.
        return std::max(default_strip_pixels / cols / tile_height, 4) * tile_height -
               2 * d_recipe.margin();
    }

    void start(const susan_strip& strip, const float* in, float* out)
    {
        if (!d_queue->reaches(in)) {
            const size_t floats =
                floats_in(d_type) * strip.input.count() * static_cast<size_t>(strip.cols);
            d_queue->copy(d_input.reserve(*d_queue, floats), in, floats);
            in = d_input.data();
        }
        if (warns_of_negatives())
            d_queue->run(strip.input.count(),
                         negative_step{ in,
                                        strip.cols,
                                        d_negatives.reserve(*d_queue, strip.rows) +
                                            strip.input.first });
        d_filter->filter(d_recipe, strip, in, out);
        if (d_recipe.lists_corners)
            d_filter->collect(d_corners);

        const auto max_count = d_options.max_corners;
        if (max_count && static_cast<int64_t>(d_corners.size()) > *max_count) {
            std::nth_element(d_corners.begin(),
                             d_corners.begin() + *max_count,
                             d_corners.end(),
                             comes_first);
            d_recipe.min_score = d_corners[*max_count].score;
            d_corners.resize(*max_count);
        }
    }

    // An image in dB that is taken for intensity would come back unfiltered.
    bool warns_of_negatives() const
    {
        return d_warn && d_recipe.mode == susan_mode::despeckle &&
               !d_recipe.complex_input && d_recipe.input_scale != pixel_scale::db;
    }

    void finish(row_range input)
    {
        std::vector<int> negatives(warns_of_negatives() ? input.count() : 0);
        if (!negatives.empty())
            d_queue->copy(
                negatives.data(), d_negatives.data() + input.first, negatives.size());
        d_queue->wait();
        if (std::all_of(negatives.begin(), negatives.end(), [](int n) { return n == 0; }))
            return;
        std::exchange(d_warn, {})(
            fmt::format("some pixels have a negative {} and are left as they are; if the "
                        "image is in dB, set its scale to db",
                        name_of(d_recipe.input_scale)));
    }

    item_type d_type;
    susan_options d_options;
    recipe d_recipe;
    std::shared_ptr<work_queue> d_queue;
    work_array<float> d_input;
    work_array<int> d_negatives; // In each row of the image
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

void susan_engine::filter_image(const float* /*in*/,
                                int /*rows*/,
                                int /*cols*/,
                                float* /*out*/,
                                const std::function<void()>& /*between_strips*/)
{
    throw std::logic_error("this engine filters only a strip at a time");
}

} // namespace gr::sar

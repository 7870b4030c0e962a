// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/resampling/strip_resampler.h"

namespace gr::sar {

image_info resampled_info(const image_info& input, const resampling_options& options)
{
    validate(options);
    return resampling::output_grid_of(input, options).info;
}

void resample(const complex* pixels,
              const image_info& input,
              const resampling_options& options,
              complex* out,
              const warning_handler& warn)
{
    resampling::strip_resampler strips(options, warn);
    const size_t bytes = strips.begin_whole(input).grid.size() * sizeof(complex);
    const auto expected = strips.queue().expect(out, bytes);
    while (!strips.done()) {
        strips.place();
        const size_t wanted = strips.wanted();
        strips.add(pixels, wanted);
        pixels += wanted;
        const size_t count = strips.strip_pixels();
        strips.make(out);
        out += count;
    }
}

} // namespace gr::sar

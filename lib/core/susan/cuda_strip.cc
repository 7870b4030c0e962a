// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/susan/cuda_strip.h"
#include "core/susan/cuda_kernels.h"

namespace gr::sar::susan {

void cuda_strip::upload(const recipe& how, const susan_strip& strip, const float* in)
{
    d_stream.upload(d_in, in, input_floats(how, strip));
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

} // namespace gr::sar::susan

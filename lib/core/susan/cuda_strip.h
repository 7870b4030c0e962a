// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/gpu/runtime.h"
#include "core/susan/recipe.h"

namespace gr::sar::susan {

inline size_t input_floats(const recipe& how, const susan_strip& strip)
{
    return static_cast<size_t>(strip.input.count()) * strip.cols *
           (how.complex_input ? 2 : 1);
}

inline size_t output_floats(const susan_strip& strip)
{
    return static_cast<size_t>(strip.output.count()) * strip.cols;
}

//! A strip on the device. Its calls only queue work, except read().
class cuda_strip
{
public:
    void upload(const recipe& how, const susan_strip& strip, const float* in);
    void filter(const recipe& how, const susan_strip& strip);

    //! Writes the output rows, unless \p out is null, and adds any corners.
    void read(const recipe& how,
              const susan_strip& strip,
              float* out,
              std::vector<corner>& corners);

    const gpu::stream& stream() const { return d_stream; }

private:
    gpu::buffer<float> d_in;
    gpu::buffer<float> d_result;
    gpu::buffer<float> d_cleaned;
    gpu::buffer<uint8_t> d_repeat;
    gpu::buffer<corner> d_corners;
    gpu::buffer<unsigned> d_count{ gpu::place::device, 1 };
    gpu::stream d_stream; // Last, so that it finishes before the buffers go
};

} // namespace gr::sar::susan

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/resampling/steps.h"

#include <gnuradio/sar/resampling.h>

namespace gr::sar::resampling {

//! The output image, and where its pixels are in the input before any offsets.
struct output_grid {
    image_info info;
    affine_map y{ 0, 1, 0 };
    affine_map x{ 0, 0, 1 };
};

//! The shape that the options ask for, if any. Throws if two of them disagree, or
//! disagree with that of the \p streamed offsets.
std::optional<image_shape> wanted_shape(const resampling_options& options,
                                        std::optional<image_shape> streamed = {});

output_grid output_grid_of(const image_info& input,
                           const resampling_options& options,
                           std::optional<image_shape> streamed = {});

} // namespace gr::sar::resampling

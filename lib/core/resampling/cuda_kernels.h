// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/resampling/scene.h"

#include <cuda_runtime_api.h>

namespace gr::sar::resampling {

//! Every pointer, the scene's too, is to memory that the device can reach.
void launch_remove_carrier(const scene& given,
                           const rows_view& input,
                           row_range rows,
                           cudaStream_t stream);
void launch_resample(const scene& given,
                     const rows_view& input,
                     const strip_view& strip,
                     cudaStream_t stream);

} // namespace gr::sar::resampling

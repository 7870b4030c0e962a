// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/resampling/scene.h"

namespace gr::sar::resampling {

//! A tile of a strip: small enough that the input under it stays in the nearest cache.
constexpr int cpu_tile_rows = 16;
constexpr int cpu_tile_cols = 128;

//! These run on the widest SIMD that this CPU has.
void resample_tile_simd(const scene& given,
                        const rows_view& input,
                        const strip_view& strip,
                        int top,
                        int left);
void remove_carrier_simd(const scene& given, const rows_view& input, int row);

} // namespace gr::sar::resampling

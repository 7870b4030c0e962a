// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/steps.cuh"
#include "core/range_compression/steps.h"
#include "core/widening.h"

SAR_COMPILE_STEP(widen_step);
SAR_COMPILE_STEP(screen_step);
SAR_COMPILE_STEP(overflow_step);
SAR_COMPILE_STEP(spectrum_step);
SAR_COMPILE_STEP(rotate_step);
SAR_COMPILE_STEP(multiply_step);
SAR_COMPILE_STEP(pad_step);
SAR_COMPILE_STEP(response_step);
SAR_COMPILE_STEP(background_step);
SAR_COMPILE_STEP(correct_step);
SAR_COMPILE_STEP(presum_step);

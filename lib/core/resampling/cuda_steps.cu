// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/steps.cuh"
#include "core/resampling/steps.h"

SAR_COMPILE_STEP(resampling::place_step);
SAR_COMPILE_STEP(resampling::reach_step);
SAR_COMPILE_STEP(resampling::values_step);

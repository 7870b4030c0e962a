// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/focus/steps.h"
#include "core/gpu/steps.cuh"

SAR_COMPILE_STEP(focusing::keep_step);
SAR_COMPILE_STEP(focusing::summary_step);
SAR_COMPILE_STEP(focusing::tile_power_step);
SAR_COMPILE_STEP(focusing::echo_step);
SAR_COMPILE_STEP(focusing::partial_sum_step);
SAR_COMPILE_STEP(focusing::pixel_step);
SAR_COMPILE_STEP(focusing::pull_step);
SAR_COMPILE_STEP(focusing::turn_step);
SAR_COMPILE_STEP(focusing::match_step);

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/framing/steps.h"
#include "core/gpu/steps.cuh"

SAR_COMPILE_STEP(scale_step);

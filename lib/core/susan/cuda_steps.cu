// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/gpu/steps.cuh"
#include "core/susan/steps.h"

SAR_COMPILE_STEP(susan::negative_step);

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/require.h"

#include <cstdint>

namespace gr::sar {

//! Refuses a pulse whose \p index is before the \p next that its aperture can have.
inline void require_rising(int64_t index, int64_t next)
{
    require(index >= next,
            "pulse {} comes after pulse {}; indices must rise within an aperture",
            index,
            next - 1);
}

inline void validate_laps(int64_t laps)
{
    require(laps >= 0 && laps <= 1'000'000'000,
            "laps must be from 0 (for ever) to a billion, not {}",
            laps);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/require.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace gr::sar {

//! Follows the indices of one aperture's pulses, which must rise and may leave gaps.
class pulse_order
{
public:
    //! Returns how many pulses were lost just before this one.
    int64_t take(int64_t index)
    {
        require(index >= d_next,
                "pulse {} comes after pulse {}; indices must rise within an aperture",
                index,
                d_next - 1);
        return index - std::exchange(d_next, index + 1);
    }

    //! The index after the last that was taken.
    int64_t next() const { return d_next; }

    //! How many are lost if an aperture of \p count pulses ends now.
    int64_t missing_from(int64_t count) const
    {
        return std::max<int64_t>(count - d_next, 0);
    }

private:
    int64_t d_next = 0;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Loops over a row of samples, in forms that vectorise.

#include "core/complex_math.h"

namespace gr::sar::rows {

//! \p out may be \p a.
inline void multiply(const complex* a, const complex* b, size_t count, complex* out)
{
    for (size_t i = 0; i < count; ++i)
        out[i] = product(a[i], b[i]);
}

//! \p out may be \p in.
inline void scale(const complex* in, complex factor, size_t count, complex* out)
{
    for (size_t i = 0; i < count; ++i)
        out[i] = product(in[i], factor);
}

} // namespace gr::sar::rows

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Loops over a row of samples, in forms that vectorise.

#include "core/complex_math.h"

#include <algorithm>

namespace gr::sar::rows {

//! \p out may be \p a.
inline void multiply(const complex* a, const complex* b, size_t count, complex* out)
{
    for (size_t i = 0; i < count; ++i)
        out[i] = product(a[i], b[i]);
}

inline void multiply_by_conjugate(complex* row, const complex* other, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        row[i] = product(row[i], std::conj(other[i]));
}

//! \p out may be \p in.
inline void scale(const complex* in, complex factor, size_t count, complex* out)
{
    for (size_t i = 0; i < count; ++i)
        out[i] = product(in[i], factor);
}

inline void copy(const complex* in, size_t count, complex* out, bool conjugate)
{
    if (conjugate)
        std::transform(in, in + count, out, [](complex s) { return std::conj(s); });
    else
        std::copy_n(in, count, out);
}

inline float energy(const complex* row, size_t count)
{
    const auto* parts = reinterpret_cast<const float*>(row);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < 2 * count; ++i)
        sum += parts[i] * parts[i];
    return sum;
}

} // namespace gr::sar::rows

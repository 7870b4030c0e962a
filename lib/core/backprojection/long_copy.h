// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/types.h>

#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace gr::sar::bp {

/*!
 * \brief Copies a scaled profile into a block that is too large for any cache.
 *
 * One core's memory traffic is the limit of a fast stream. So the stores go round the
 * cache, and meanwhile it fetches what is \p ahead samples on: in a stream, the next
 * profile.
 */
inline complex*
long_copy(const complex* from, size_t count, float scale, size_t ahead, complex* to)
{
    size_t n = 0;
#ifdef __SSE2__
    constexpr size_t line = 64 / sizeof(complex);
    for (; n < count && reinterpret_cast<uintptr_t>(to + n) % 64 != 0; ++n)
        to[n] = scale * from[n];
    for (; n + line <= count; n += line) {
        __builtin_prefetch(from + n + ahead, 0, 2); // Which cannot fault
        for (size_t i = n; i < n + line; i += 2)
            _mm_stream_ps(reinterpret_cast<float*>(to + i),
                          _mm_set1_ps(scale) *
                              _mm_loadu_ps(reinterpret_cast<const float*>(from + i)));
    }
    _mm_sfence();
#endif
    for (; n < count; ++n)
        to[n] = scale * from[n];
    return to + count;
}

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/types.h>

#include <algorithm>

namespace gr::sar {

//! Zero stays zero.
inline vec3 unit(vec3 a) { return 1 / (length(a) + 1e-300) * a; }

// These work on each component by itself.

inline vec3 magnitudes(vec3 a) { return { std::abs(a.x), std::abs(a.y), std::abs(a.z) }; }
inline vec3 products(vec3 a, vec3 b) { return { a.x * b.x, a.y * b.y, a.z * b.z }; }

inline vec3 smallest(vec3 a, vec3 b)
{
    return { std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z) };
}

inline vec3 greatest(vec3 a, vec3 b)
{
    return { std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z) };
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/interpolant.h"

#include <cuda_runtime.h>

namespace gr::sar::bp {

/*!
 * \brief The bins of one profile that a tile can reach, in shared memory.
 *
 * Each bin is stored as the polynomial that interpolates it, so that a pixel needs no
 * neighbours and no branch. Addresses are counted in 16-byte slots and used in assembly:
 * with pointers the compiler spends four instructions on each pixel's instead of one.
 */
template <bool Cubic>
struct window {
    static constexpr int slots_a_bin = Cubic ? 2 : 1;
    static constexpr unsigned slot_bytes = sizeof(float4);

    unsigned centre; //!< The slot of bin 0
    int width;       //!< The cubic terms follow the linear ones at this distance

    __device__ static unsigned slot_of(const float4* shared)
    {
        return static_cast<unsigned>(__cvta_generic_to_shared(shared)) / slot_bytes;
    }

    //! A warp fills bins -reach to reach from the samples about \p middle.
    __device__ void fill(const float2* middle, int reach, int lane) const
    {
        // A lane takes adjacent bins, which share samples. An odd number of them keeps
        // the lanes' stores off each other's banks.
        constexpr int a_lane = 5;
        constexpr int extra = Cubic ? 3 : 1;
#pragma unroll 1
        for (int first = a_lane * lane - reach; first <= reach;
             first += a_lane * warpSize) {
            const float2* from = middle + first - (Cubic ? 1 : 0);
            // Left undefined, these would hold their registers for good.
            float2 samples[a_lane + extra]{};
#pragma unroll
            for (int i = 0; i < a_lane + extra; ++i)
                if (first + i <= reach + extra)
                    samples[i] = __ldg(from + i);
#pragma unroll
            for (int i = 0; i < a_lane; ++i)
                if (first + i <= reach)
                    store_bin((centre + first) * slot_bytes + i * slot_bytes,
                              first + i,
                              samples + i);
        }
    }

    __device__ float2 operator()(float bin) const
    {
        // Subnormal floats are integers in disguise, so one multiply-add that rounds down
        // finds the slot. A conversion would queue behind the sines and cosines.
        const unsigned slot =
            __float_as_uint(__fmaf_rd(bin, 0x1p-149F, __uint_as_float(centre)));
        const float4 line = load(slot);
        if constexpr (Cubic) {
            const float4 curve = load(slot + width);
            const float w = bin - floorf(bin);
            return { cubic<float>{ line.x, line.y, curve.x, curve.y }(w),
                     cubic<float>{ line.z, line.w, curve.z, curve.w }(w) };
        } else {
            return { line.x + bin * line.y, line.z + bin * line.w };
        }
    }

private:
    __device__ void store_bin(unsigned address, int bin, const float2* s) const
    {
        if constexpr (Cubic) {
            const auto re = cubic<float>::through(s[0].x, s[1].x, s[2].x, s[3].x);
            const auto im = cubic<float>::through(s[0].y, s[1].y, s[2].y, s[3].y);
            store(address, { re.c0, re.c1, im.c0, im.c1 });
            store(address + width * slot_bytes, { re.c2, re.c3, im.c2, im.c3 });
        } else {
            // A line in the distance from the window's centre needs no fractional part.
            const float2 slope{ s[1].x - s[0].x, s[1].y - s[0].y };
            store(address,
                  { s[0].x - bin * slope.x, slope.x, s[0].y - bin * slope.y, slope.y });
        }
    }

    __device__ static float4 load(unsigned slot)
    {
        float4 v;
        asm volatile("ld.shared.v4.f32 {%0, %1, %2, %3}, [%4];"
                     : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w)
                     : "r"(slot * slot_bytes));
        return v;
    }

    __device__ static void store(unsigned address, float4 v)
    {
        asm volatile("st.shared.v4.f32 [%0], {%1, %2, %3, %4};"
                     :
                     : "r"(address), "f"(v.x), "f"(v.y), "f"(v.z), "f"(v.w));
    }
};

} // namespace gr::sar::bp

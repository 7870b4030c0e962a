// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Marks a function that the CPU and CUDA back ends share. It is always inlined, so that
// it takes on the instruction set of the SIMD code that calls it.
#ifdef __CUDACC__
#define SAR_PORTABLE __host__ __device__ __forceinline__
#else
#define SAR_PORTABLE inline __attribute__((always_inline))
#endif

// Unrolls a loop of constant length, so that the arrays it indexes stay in registers.
#ifdef __CUDA_ARCH__
#define SAR_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SAR_UNROLL
#else
#define SAR_UNROLL _Pragma("GCC unroll 8")
#endif

#include <cmath>
#include <type_traits>

namespace gr::sar {

//! Calls \p use with \p flag as a compile-time constant.
template <class Use>
void with_flag(bool flag, Use use)
{
    if (flag)
        use(std::true_type());
    else
        use(std::false_type());
}

template <class Integer>
constexpr Integer divide_up(Integer count, Integer size)
{
    return (count + size - 1) / size;
}

//! The remainder that is never negative.
template <class Integer>
SAR_PORTABLE Integer floor_mod(Integer index, Integer period)
{
    const Integer remainder = index % period;
    return remainder < 0 ? remainder + period : remainder;
}

//! The fractional part of a phase in turns, within half a turn of 0.
SAR_PORTABLE float wrap(float turns) { return turns - ::rintf(turns); }

SAR_PORTABLE double wrap(double turns)
{
    // Adding 1.5 * 2^52 rounds to an integer, off the GPU's busy special-function unit.
    constexpr double rounder = 0x1.8p52;
    return turns - ((turns + rounder) - rounder);
}

//! These two are good to two units in the last place on the GPU.
SAR_PORTABLE float fast_rsqrt(float x)
{
#ifdef __CUDA_ARCH__
    float result;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
#else
    return 1 / std::sqrt(x);
#endif
}

SAR_PORTABLE float fast_divide(float a, float b)
{
#ifdef __CUDA_ARCH__
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
    return a * inverse;
#else
    return a / b;
#endif
}

} // namespace gr::sar

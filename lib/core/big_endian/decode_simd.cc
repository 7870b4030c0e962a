// SPDX-License-Identifier: GPL-3.0-or-later

// Highway compiles this once for each instruction set, and the compiler vectorises it.

#include "core/big_endian/decode.h"

#include <boost/endian/conversion.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/big_endian/decode_simd.cc"
#include <hwy/foreach_target.h>
// This order matters: foreach_target.h includes the rest of this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::sar::HWY_NAMESPACE {

template <class Part>
void decode_parts(const unsigned char* HWY_RESTRICT stored,
                  size_t count,
                  complex scales,
                  float* HWY_RESTRICT out)
{
    const auto part = [=](size_t index) {
        using namespace boost::endian;
        return static_cast<float>(
            endian_load<Part, sizeof(Part), order::big>(stored + index * sizeof(Part)));
    };
    for (size_t k = 0; k < count; ++k) {
        out[2 * k] = scales.real() * part(2 * k);
        out[2 * k + 1] = scales.imag() * part(2 * k + 1);
    }
}

void decode_pairs(
    const unsigned char* stored, int64_t bytes, size_t count, complex scales, float* out)
{
    if (bytes == 2)
        decode_parts<int8_t>(stored, count, scales, out);
    else if (bytes == 4)
        decode_parts<int16_t>(stored, count, scales, out);
    else
        decode_parts<float>(stored, count, scales, out);
}

} // namespace gr::sar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::sar {

HWY_EXPORT(decode_pairs);

void decode_big_endian(const unsigned char* stored,
                       int64_t bytes_a_sample,
                       size_t count,
                       float real_scale,
                       float imaginary_scale,
                       complex* out)
{
    const auto decode = HWY_DYNAMIC_DISPATCH(decode_pairs);
    decode(stored,
           bytes_a_sample,
           count,
           { real_scale, imaginary_scale },
           reinterpret_cast<float*>(out));
}

} // namespace gr::sar
#endif

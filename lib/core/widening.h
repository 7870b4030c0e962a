// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// From samples as they are stored to complex floats.

#include "core/lanes.h"

#include <gnuradio/sar/pulse_batch.h>

#include <cstring>

namespace gr::sar {

//! Refuses a batch whose parts do not fit together. It does not look at each pulse.
void validate(const pulse_batch& batch);

//! Whether the samples are complex floats already.
constexpr bool is_plain(sample_encoding encoding)
{
    return encoding.type == number_type::float32 && encoding.is_complex &&
           !encoding.big_endian;
}

//! Converts and scales a run of samples on the host.
void widen(sample_encoding encoding,
           const void* stored,
           size_t count,
           float scale,
           complex* out);

//! One of the numbers that are stored with the bytes of `Bits`.
template <class Number, class Bits, bool BigEndian>
SAR_STEP float stored_number(const unsigned char* stored, int index)
{
    Bits bits;
#ifdef __CUDA_ARCH__
    bits = reinterpret_cast<const Bits*>(stored)[index];
#else
    std::memcpy(&bits, stored + index * sizeof(Bits), sizeof bits);
#endif
    if constexpr (BigEndian && sizeof(Bits) == 4) {
        // Spelt the usual way, this becomes an instruction that SSE2 has no vector of.
        const Bits odd = bits & 0xff00ff00;
        const Bits pairs = odd >> 8 | (bits - odd) << 8;
        bits = pairs << 16 | pairs >> 16;
    } else if constexpr (BigEndian) {
        const Bits reversed = bits;
        bits = 0;
        SAR_UNROLL
        for (size_t n = 0; n < sizeof(Bits); ++n)
            bits |= (reversed >> 8 * n & 0xff) << 8 * (sizeof(Bits) - 1 - n);
    }
    if constexpr (std::is_unsigned_v<Number>) {
        const auto centred =
            static_cast<Bits>(bits ^ Bits{ 1 } << (8 * sizeof(Bits) - 1));
        return static_cast<float>(static_cast<std::make_signed_t<Bits>>(centred));
    } else {
        Number number;
        std::memcpy(&number, &bits, sizeof number);
        return static_cast<float>(number);
    }
}

//! A run of stored samples, each part of which has its own scale.
struct stored_run {
    sample_encoding encoding;
    const unsigned char* stored;
    int count;
    sample scale;

    template <class Lanes>
    SAR_STEP void widen(sample* out, Lanes lanes) const
    {
        switch (encoding.type) {
        case number_type::int8:
            return widen_as<int8_t, uint8_t>(out, lanes);
        case number_type::uint8:
            return widen_as<uint8_t, uint8_t>(out, lanes);
        case number_type::int16:
            return widen_as<int16_t, uint16_t>(out, lanes);
        case number_type::uint16:
            return widen_as<uint16_t, uint16_t>(out, lanes);
        case number_type::int32:
            return widen_as<int32_t, uint32_t>(out, lanes);
        case number_type::uint32:
            return widen_as<uint32_t, uint32_t>(out, lanes);
        case number_type::float32:
            return widen_as<float, uint32_t>(out, lanes);
        case number_type::float64:
            return widen_as<double, uint64_t>(out, lanes);
        }
    }

private:
    template <class Number, class Bits, class Lanes>
    SAR_STEP void widen_as(sample* out, Lanes lanes) const
    {
        if constexpr (sizeof(Bits) > 1) {
            if (encoding.big_endian)
                return widen_as<Number, Bits, true>(out, lanes);
        }
        widen_as<Number, Bits, false>(out, lanes);
    }

    template <class Number, class Bits, bool BigEndian, class Lanes>
    SAR_STEP void widen_as(sample* out, Lanes lanes) const
    {
        const auto number = [from = stored](int index) {
            return stored_number<Number, Bits, BigEndian>(from, index);
        };
        const sample by = scale;
        if (encoding.is_complex)
            lanes.each(0, count, [=](int k) {
                out[k] = { by.x * number(2 * k), by.y * number(2 * k + 1) };
            });
        else
            lanes.each(0, count, [=](int k) { out[k] = { by.x * number(k), 0 }; });
    }
};

//! Widens each pulse of a batch.
struct widen_step {
    //! A sample_scaling, with its advance as the turns of sample 0 and of each step.
    struct scaling {
        sample scale;
        double first_turns;
        double step_turns;
    };

    static std::vector<scaling>
    scalings_of(const pulse_batch& batch, size_t first, size_t count);

    sample_encoding encoding;
    const unsigned char* stored;
    size_t pulse_bytes;
    int samples;
    const scaling* scalings; //!< Or null
    sample_rows out;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const scaling own = scalings ? scalings[row] : scaling{ { 1, 1 }, 0, 0 };
        sample* const to = out[row];
        stored_run{ encoding, stored + row * pulse_bytes, samples, own.scale }.widen(
            to, lanes);
        if (own.first_turns != 0 || own.step_turns != 0)
            lanes.each(0, samples, [=](int k) {
                const double turns = wrap(own.first_turns + k * own.step_turns);
                to[k] = product(to[k], float_phasor(static_cast<float>(turns)));
            });
    }
};

} // namespace gr::sar

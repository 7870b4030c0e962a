// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse.h>

#include <string>

namespace gr::sar {

enum class number_type { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

//! How a sample is stored. Unsigned numbers are centred, so that 128 is 0 in `uint8`.
struct sample_encoding {
    number_type type = number_type::float32;
    bool is_complex = true; //!< Two numbers, the real part first; otherwise one
    bool big_endian = false;

    constexpr size_t number_bytes() const
    {
        constexpr std::array<size_t, 8> sizes{ 1, 1, 2, 2, 4, 4, 4, 8 };
        return sizes[static_cast<size_t>(type)];
    }
    constexpr size_t bytes() const { return number_bytes() * (is_complex ? 2 : 1); }
};

//! What turns one pulse's stored numbers into its samples.
struct sample_scaling {
    float scale = 1;
    bool conjugate = false;
    //! Then a frequency sample at f is turned by exp(+j 2 pi f advance). In seconds.
    double advance = 0;
    double turns = 0; //!< And every sample by exp(+j 2 pi turns)
};

/*!
 * \brief Consecutive pulses of one aperture, with their samples as they came.
 *
 * It does not own the samples. An imager widens and checks them where it works, so they
 * cross to a GPU once and at their stored size.
 */
struct pulse_batch {
    sar::geometry geometry;
    //! Sent and then received, as in "VH", or empty. An image has one polarization.
    std::string polarization;

    const void* samples = nullptr; //!< The pulses end to end, aligned to their numbers
    sample_encoding encoding;
    std::optional<int> device;            //!< The GPU that they are on, if not the host
    std::vector<sample_scaling> scalings; //!< None, or one for each pulse

    //! If its last pulse ends the aperture, how many pulses that should have.
    std::optional<int64_t> final_count;

    size_t size() const { return geometry.pulses.size(); }
    size_t pulse_bytes() const { return geometry.collection.samples * encoding.bytes(); }
};

//! Writes a host batch's samples as complex floats. 0 threads is one for each core.
SAR_API void widen(const pulse_batch& batch, complex* out, int threads = 1);

} // namespace gr::sar

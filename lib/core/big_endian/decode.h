// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/types.h>

namespace gr::sar {

/*!
 * \brief Converts big-endian pairs of numbers to samples, scaling each part as it goes.
 *
 * A pair of 2 or 4 bytes holds signed integers, and one of 8 bytes floats. Doing it all
 * in one vectorised pass is what lets phase history stream at the speed of memory.
 */
void decode_big_endian(const unsigned char* stored,
                       int64_t bytes_a_sample,
                       size_t count,
                       float real_scale,
                       float imaginary_scale,
                       complex* out);

} // namespace gr::sar

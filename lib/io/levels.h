// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image_file.h>

#include <algorithm>

namespace gr::sar::io {

inline pixel_values values_of(const image& formed, const save_options& options)
{
    if (options.values)
        return *options.values;
    return formed.type == item_type::float32 && !formed.info.values.empty()
               ? from_name<pixel_values>(formed.info.values)
               : pixel_values::amplitude;
}

//! What a pixel is shown as: dB, unless it is linear. NaN if there is nothing to show.
inline double level_of(complex pixel, pixel_values values)
{
    if (values == pixel_values::db || values == pixel_values::linear)
        return pixel.real();
    const double power = values == pixel_values::intensity
                             ? pixel.real()
                             : std::norm(std::complex<double>(pixel));
    return power > 0 ? 10 * std::log10(power) : NAN;
}

//! level_of() each pixel, as the pixels of a float image.
inline void
to_levels(const complex* pixels, size_t count, pixel_values values, complex* out)
{
    std::transform(pixels, pixels + count, out, [values](complex pixel) {
        return static_cast<float>(level_of(pixel, values));
    });
}

} // namespace gr::sar::io

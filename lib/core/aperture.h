// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What follows from an image's aperture_info.

#include <gnuradio/sar/image.h>

namespace gr::sar {

//! As tags and sidecars hold it: the times, the band, and each coefficient's x, y and z.
std::vector<double> to_numbers(const aperture_info& aperture);
aperture_info aperture_of(const std::vector<double>& numbers,
                          std::optional<int64_t> epoch);

//! The Earth-centred position, or a derivative of it in seconds, where \p part runs from
//! -1 to 1 over the aperture.
vec3 track_at(const aperture_info& aperture, double part, int derivative = 0);

//! The extents of an image's spectrum in the slant plane, in cycles a metre.
struct slant_bandwidths {
    double range;
    double cross_range;
};

//! \p point is Earth-centred. The image must have an aperture.
slant_bandwidths bandwidths_at(const image_info& info, vec3 point);

//! None unless the attributes give a reference power, and the aperture is known.
std::optional<backscatter_factors> calibration_of(const image_info& info);

//! These give \p otherwise for one that is missing, or is no number.
std::string attribute(const attributes& all,
                      const std::string& key,
                      const std::string& otherwise = "");
double attribute(const attributes& all, const std::string& key, double otherwise);

} // namespace gr::sar

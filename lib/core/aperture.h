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

//! Each pulse stands for the interval about it, so an aperture is this many times as long
//! as from its first pulse to its last.
double cell_widening(const image_info& info);

//! None unless the attributes give a reference power, and the aperture is known.
std::optional<backscatter_factors> calibration_of(const image_info& info);

//! These give \p otherwise for one that is missing, or is no number.
std::string attribute(const attributes& all,
                      const std::string& key,
                      const std::string& otherwise = "");
double attribute(const attributes& all, const std::string& key, double otherwise);

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/attributes.h>
#include <gnuradio/sar/geodesy.h>
#include <gnuradio/sar/grid.h>

#include <gnuradio/sar/item_type.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace gr::sar {

/*!
 * \brief Where a grid's x and y are on a map.
 *
 * They are at t[0] + t[1] x + t[2] y east and t[3] + t[4] x + t[5] y north. It does not
 * refer to pixels, so it stays true when a block crops or multilooks the grid.
 */
struct map_placement {
    std::string crs; //!< As a PROJ string, an EPSG code or WKT
    std::array<double, 6> transform{ 0, 1, 0, 0, 0, 1 };
    double error = 0; //!< How many metres relief moves a pixel from there, at worst
};

//! When and where the pulses were that went into every pixel of an image.
struct aperture_info {
    std::optional<int64_t> epoch;  //!< Unix time, in seconds, of time 0
    std::array<double, 2> times{}; //!< The first and the last, in seconds
    std::array<double, 2> band{};  //!< The edges' means, in hertz
    //! The Earth-centred point between the antennas, as the coefficients of a polynomial
    //! whose variable runs from -1 to 1 over those times. The constant comes first.
    std::vector<vec3> track;
};

//! What a pixel's power is multiplied by to give beta, sigma and gamma nought, for level
//! ground at the scene's reference point.
using backscatter_factors = std::array<double, 3>;

//! Everything about an image but its pixels: the `sar_image` tag and the JSON sidecar.
struct image_info {
    sar::grid grid; //!< Without its height map or points, which tags do not carry
    sar::surface surface = surface::plane;
    double carrier = 0;   //!< The pulses' mean, in hertz
    vec3 aperture_center; //!< Their mean position, which sets the image's phase ramp
    int64_t frame = 0;    //!< Counts a block's images from 0
    int64_t pulses = 0;
    int64_t dropped_pulses = 0;
    double weight = 1;     //!< What the sum was divided by, so that a unit target reads 1
    bool complete = false; //!< False if it lacks pulses that it should have, or will have
    //! It is the frame before with more pulses. Files do not hold this.
    bool supersedes_last = false;
    std::optional<geodetic> geodetic_origin; //!< Of the point (0, 0, 0)
    std::optional<map_placement> map;
    std::string backend;
    //! What a real image's file says that it holds: a pixel_values name. Not in tags.
    std::string values;
    //! Free text: how it was formed, for whoever resumes it. Tags do not hold this.
    std::string settings;

    //! `direct` or `factorized`, or empty if that is not known.
    std::string method;

    //! Above the ellipsoid, if the pixels lie on a level surface of the Earth.
    std::optional<double> ground_height;
    std::optional<aperture_info> aperture;
    std::optional<backscatter_factors> calibration; //!< None if the scale is relative
    sar::attributes attributes;
};

//! Pixels are row-major.
struct image {
    image_info info;
    std::vector<complex> pixels;
    item_type type = item_type::complex64; //!< A float image's imaginary parts are 0
};

//! Returns once so many of an image's pixels, counting from the first, have arrived.
using pixel_wait = std::function<void(size_t pixels)>;

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/vectors.h"
#include <gnuradio/sar/track.h>

namespace gr::sar {

//! A unit quaternion.
struct rotation {
    double real = 1;
    vec3 imaginary;

    //! About the direction of \p turn, by its length in radians.
    static rotation about(vec3 turn)
    {
        const double half = length(turn) / 2;
        return { std::cos(half), std::sin(half) * unit(turn) };
    }

    //! From the body's forward, left and up to east, north and up.
    static rotation of(const attitude& angles)
    {
        constexpr double degree = pi / 180;
        return about({ 0, 0, (90 - angles.yaw) * degree }) *
               about({ 0, -angles.pitch * degree, 0 }) *
               about({ angles.roll * degree, 0, 0 });
    }

    rotation operator*(const rotation& first) const
    {
        return { real * first.real - dot(imaginary, first.imaginary),
                 real * first.imaginary + first.real * imaginary +
                     cross(imaginary, first.imaginary) };
    }

    vec3 operator()(vec3 v) const
    {
        return v + 2 * cross(imaginary, cross(imaginary, v) + real * v);
    }

    rotation inverse() const { return { real, -1 * imaginary }; }

    //! Undoes about(), the shorter way round.
    vec3 turn() const
    {
        const double half = std::atan2(length(imaginary), std::abs(real));
        return std::copysign(2 * half, real) * unit(imaginary);
    }

    //! Undoes of(), with the yaw from 0 to 360.
    attitude angles() const
    {
        constexpr double degrees = 180 / pi;
        const vec3 forward = (*this)({ 1, 0, 0 });
        return { degrees * std::atan2((*this)({ 0, 1, 0 }).z, (*this)({ 0, 0, 1 }).z),
                 degrees * std::atan2(forward.z, std::hypot(forward.x, forward.y)),
                 std::fmod(360 + degrees * std::atan2(forward.x, forward.y), 360) };
    }
};

} // namespace gr::sar

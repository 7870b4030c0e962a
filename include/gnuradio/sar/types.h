// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace gr::sar {

using complex = std::complex<float>;

constexpr double speed_of_light = 299792458.0;
constexpr double pi = 3.14159265358979323846;

//! Receives what a user should hear of but that does not stop the work.
using warning_handler = std::function<void(const std::string&)>;

//! The rows from `first` up to, but not including, `end`.
struct row_range {
    int first = 0;
    int end = 0;

    constexpr int count() const { return end - first; }
    constexpr bool empty() const { return first >= end; }
};

//! A position or direction in metres: x east, y north, z up.
struct vec3 {
    double x = 0;
    double y = 0;
    double z = 0;
};

constexpr vec3 operator+(vec3 a, vec3 b) { return { a.x + b.x, a.y + b.y, a.z + b.z }; }
constexpr vec3 operator-(vec3 a, vec3 b) { return { a.x - b.x, a.y - b.y, a.z - b.z }; }
constexpr vec3 operator*(double s, vec3 a) { return { s * a.x, s * a.y, s * a.z }; }
constexpr bool operator==(vec3 a, vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
constexpr bool operator!=(vec3 a, vec3 b) { return !(a == b); }
constexpr double dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

constexpr vec3 cross(vec3 a, vec3 b)
{
    return { a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

inline double length(vec3 a) { return std::sqrt(dot(a, a)); }

inline bool is_finite(vec3 a)
{
    return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

} // namespace gr::sar

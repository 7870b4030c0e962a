// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/maps.h>

namespace gr::sar::bindings {
namespace {

//! Converts each three numbers along the last axis.
template <class Convert>
dense<double> convert_triples(const dense<double>& triples, Convert convert)
{
    if (triples.ndim() == 0 || triples.shape(triples.ndim() - 1) != 3)
        throw py::value_error(
            "give three numbers, or an array whose last axis has three");
    dense<double> result(std::vector(triples.shape(), triples.shape() + triples.ndim()));
    for (py::ssize_t i = 0; i < triples.size(); i += 3) {
        const double* from = triples.data() + i;
        const std::array<double, 3> to = convert(from[0], from[1], from[2]);
        std::copy(to.begin(), to.end(), result.mutable_data() + i);
    }
    return result;
}

} // namespace

void bind_maps(py::module& m)
{
    m.def(
        "_map_grid",
        [](const geodetic& origin,
           std::array<double, 2> centre,
           std::array<int64_t, 2> size,
           double spacing,
           double height,
           const std::optional<std::filesystem::path>& dem,
           std::optional<vertical_datum> datum,
           double tolerance,
           const std::string& crs) {
            return map_grid({ origin,
                              centre,
                              size[0],
                              size[1],
                              spacing,
                              height,
                              dem.value_or(""),
                              datum,
                              tolerance,
                              crs });
        },
        without_gil());
    m.def(
        "geodetic_to_local",
        [](const dense<double>& places, const geodetic& origin) {
            return convert_triples(places, [&](double lat, double lon, double height) {
                const vec3 local = to_local({ lat, lon, height }, origin);
                return std::array{ local.x, local.y, local.z };
            });
        },
        "places"_a,
        "geodetic_origin"_a,
        "From (latitude, longitude, WGS 84 height) to metres east, north and up.");
    m.def(
        "local_to_geodetic",
        [](const dense<double>& positions, const geodetic& origin) {
            return convert_triples(positions, [&](double x, double y, double z) {
                return to_geodetic({ x, y, z }, origin);
            });
        },
        "positions"_a,
        "geodetic_origin"_a,
        "From metres east, north and up to (latitude, longitude, WGS 84 height).");
}

} // namespace gr::sar::bindings

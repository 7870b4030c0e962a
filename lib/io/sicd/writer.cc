// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/parallel.h"
#include "core/portable.h"
#include "io/sicd/description.h"
#include "io/sicd/sicd.h"

#include <boost/endian/conversion.hpp>

namespace gr::sar::io::sicd {
namespace {

void require_describable(const image& formed)
{
    const image_info& info = formed.info;
    require(formed.type == item_type::complex64 && info.carrier > 0,
            "a SICD is written only of a complex image that gr-sar formed; choose "
            "another format");
    require_plane(info.surface);
    require(info.geodetic_origin.has_value(),
            "a SICD needs a place on Earth, and the pulses have no geodetic origin; give "
            "one, or choose another format");
    require(
        info.aperture.has_value(),
        "a SICD needs the aperture, which an image has only if its pulses have times and "
        "a band, come from one place at a time, and all light every pixel; form it again "
        "with no beamwidth, or choose another format");
}

//! What takes the carrier off each pixel along an axis.
std::vector<complex> demodulation_along(const image_axis& axis)
{
    std::vector<complex> phasors(axis.count);
    for (int n = 0; n < axis.count; ++n)
        phasors[n] = complex(std::polar(
            1.0, -2 * pi * std::remainder(axis.center_frequency * axis.metres_at(n), 1)));
    return phasors;
}

void write_rows(pending_file& out,
                const image& formed,
                const image_plane& plane,
                row_range rows)
{
    // The image may be turned, and tiles keep both it and the strip in the cache.
    constexpr int side = 32;
    const std::vector<complex> down = demodulation_along(plane.row);
    const std::vector<complex> across = demodulation_along(plane.col);
    const int cols = plane.col.count;
    std::vector<unsigned char> strip;
    for (int top = rows.first; top < rows.end; top += side) {
        const int count = std::min(side, rows.end - top);
        strip.resize(sizeof(complex) * count * cols);
        parallel_for(divide_up(cols, side), 0, [&](int tile) {
            for (int row = top; row < top + count; ++row) {
                const ptrdiff_t middle =
                    plane.scp_pixel + (row - plane.row.scp_index) * plane.row.stride;
                for (int col = tile * side; col < std::min((tile + 1) * side, cols);
                     ++col) {
                    complex pixel = formed.pixels[middle + (col - plane.col.scp_index) *
                                                               plane.col.stride];
                    pixel = std::isfinite(pixel.real() + pixel.imag())
                                ? pixel * (down[row] * across[col])
                                : complex();
                    unsigned char* at =
                        &strip[sizeof(complex) *
                               (static_cast<size_t>(row - top) * cols + col)];
                    using namespace boost::endian;
                    endian_store<float, 4, order::big>(at, pixel.real());
                    endian_store<float, 4, order::big>(at + 4, pixel.imag());
                }
            }
        });
        out.write(strip.data(), strip.size());
    }
}

} // namespace

void require_plane(surface kind)
{
    require(
        kind == surface::plane,
        "a SICD holds a plane, and this grid follows the Earth's curve or a DEM; form it "
        "on a plane, such as sar.cphd_grid(FILE, sicd=True)");
}

void write(const path& name, const image& formed)
{
    const auto [plane, layout] = naming_file(name, [&] {
        require_describable(formed);
        const image_plane turned(formed.info);
        return std::pair(turned, lay_out(describe(formed.info, turned)));
    });
    pending_file out(name);
    out.write(layout.header.data(), layout.header.size());
    for (const nitf_layout::segment& segment : layout.segments) {
        out.write(segment.subheader.data(), segment.subheader.size());
        write_rows(out, formed, plane, segment.rows);
    }
    out.write(layout.end.data(), layout.end.size());
    out.commit();
}

} // namespace gr::sar::io::sicd

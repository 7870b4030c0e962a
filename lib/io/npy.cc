// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/npy.h"
#include "core/require.h"

#include <array>

namespace gr::sar::io {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are little-endian");

constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
constexpr size_t prefix_size = magic.size() + sizeof(uint16_t);

std::array<std::string, 3> header_fields(int rows, int cols)
{
    return { "'descr': '<c8'",
             "'fortran_order': False",
             fmt::format("'shape': ({}, {})", rows, cols) };
}

} // namespace

void write_npy(pending_file& out, const std::vector<complex>& pixels, int rows, int cols)
{
    std::string header =
        fmt::format("{{{}, }}", fmt::join(header_fields(rows, cols), ", "));
    constexpr size_t alignment = 64;
    header.append(alignment - 1 - (prefix_size + header.size()) % alignment, ' ');
    header += '\n';
    const auto header_size = static_cast<uint16_t>(header.size());
    out.write(magic.data(), magic.size());
    out.write(&header_size, sizeof header_size);
    out.write(header.data(), header.size());
    out.write(pixels.data(), pixels.size() * sizeof(complex));
}

std::vector<complex> read_npy(const path& name, int rows, int cols)
{
    const file in = open_to_read(name);
    const auto read = [&](void* to, size_t bytes) {
        require(std::fread(to, 1, bytes, in.get()) == bytes,
                "{}: the file is cut short; form it again",
                name.string());
    };
    std::string start(magic.size(), 0);
    read(start.data(), start.size());
    require(start == magic,
            "{}: this is not a NumPy file; give an image that gr-sar wrote",
            name.string());
    uint16_t header_size = 0;
    read(&header_size, sizeof header_size);
    std::string header(header_size, 0);
    read(header.data(), header.size());
    for (const std::string& field : header_fields(rows, cols))
        require(header.find(field) != std::string::npos,
                "{}: this is not the row-major complex64 array of {} rows and {} columns "
                "that "
                "its sidecar describes; form it again",
                name.string(),
                rows,
                cols);

    // Before allocating, because a damaged sidecar can ask for anything.
    const size_t count = static_cast<size_t>(rows) * cols;
    require(file_size(name) >= prefix_size + header_size + count * sizeof(complex),
            "{}: the file is cut short; form it again",
            name.string());
    std::vector<complex> pixels(count);
    read(pixels.data(), count * sizeof(complex));
    return pixels;
}

} // namespace gr::sar::io

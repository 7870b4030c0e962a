// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/files.h"

#include <string>
#include <utility>

namespace gr::sar::io {

//! A stretch of a file.
struct byte_range {
    int64_t offset = 0;
    int64_t size = 0;
};

//! An open file that is read at any offset. The fuzzer gives it one in memory.
class file_bytes
{
public:
    explicit file_bytes(const path& name) : file_bytes(name, open_to_read(name)) {}

    file_bytes(path name, file opened)
        : d_name(std::move(name)), d_file(std::move(opened))
    {
        // Reads are long, so a buffer would only copy them once more.
        std::setvbuf(d_file.get(), nullptr, _IONBF, 0);
        if (fseeko(d_file.get(), 0, SEEK_END) != 0)
            throw unreadable(d_name);
        d_size = d_position = ftello(d_file.get());
    }

    const path& name() const { return d_name; }
    int64_t size() const { return d_size; }

    void read(byte_range wanted, void* out)
    {
        const auto count = static_cast<size_t>(wanted.size);
        const bool is_there = std::exchange(d_position, -1) == wanted.offset ||
                              fseeko(d_file.get(), wanted.offset, SEEK_SET) == 0;
        if (!is_there || std::fread(out, 1, count, d_file.get()) != count)
            throw unreadable(d_name);
        d_position = wanted.offset + wanted.size;
    }

    std::string text(byte_range wanted)
    {
        std::string result(wanted.size, '\0');
        read(wanted, result.data());
        return result;
    }

private:
    path d_name;
    file d_file;
    int64_t d_size = 0;
    int64_t d_position = 0;
};

} // namespace gr::sar::io

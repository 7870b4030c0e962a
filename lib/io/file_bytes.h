// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <utility>

namespace gr::sar::io {

//! A stretch of a file.
struct byte_range {
    int64_t offset = 0;
    int64_t size = 0;
};

//! An open file that any thread reads at any offset. The fuzzer gives it one in memory.
class file_bytes
{
public:
    explicit file_bytes(const path& name) : file_bytes(name, open_to_read(name)) {}

    file_bytes(path name, file opened)
        : d_name(std::move(name)), d_file(std::move(opened))
    {
        d_size = lseek(fileno(d_file.get()), 0, SEEK_END);
        if (d_size < 0)
            throw unreadable(d_name);
    }

    const path& name() const { return d_name; }
    int64_t size() const { return d_size; }

    //! When it was last written to, in seconds and nanoseconds.
    std::pair<int64_t, int64_t> written_at() const
    {
        struct stat status = {};
        if (fstat(fileno(d_file.get()), &status) != 0)
            throw unreadable(d_name);
        return { status.st_mtim.tv_sec, status.st_mtim.tv_nsec };
    }

    void read(byte_range wanted, void* out) const
    {
        for (int64_t done = 0; done < wanted.size;) {
            const ssize_t count = pread(fileno(d_file.get()),
                                        static_cast<char*>(out) + done,
                                        wanted.size - done,
                                        wanted.offset + done);
            if (count == 0 || (count < 0 && errno != EINTR))
                throw unreadable(d_name);
            done += std::max<ssize_t>(count, 0);
        }
    }

    std::string text(byte_range wanted) const
    {
        std::string result(wanted.size, '\0');
        read(wanted, result.data());
        return result;
    }

private:
    path d_name;
    file d_file;
    int64_t d_size = 0;
};

} // namespace gr::sar::io

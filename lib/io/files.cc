// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/files.h"
#include "core/require.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <tuple>

namespace gr::sar::io {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

void require_file_or_nothing(const path& name)
{
    std::error_code ignored;
    const auto status = std::filesystem::status(name, ignored);
    require(!exists(status) || is_regular_file(status),
            "{}: this is {}; name a file",
            name.string(),
            is_directory(status) ? "a folder" : "a pipe or device");
}

} // namespace

file open_to_read(const path& name)
{
    require_file_or_nothing(name);
    file opened(std::fopen(name.c_str(), "rb"), std::fclose);
    if (!opened)
        refuse("{}: cannot read it ({}); check the name", name.string(), last_error());
    return opened;
}

std::string extension_of(const path& name)
{
    std::string extension = name.extension().string();
    std::transform(extension.begin(),
                   extension.end(),
                   extension.begin(),
                   [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return extension;
}

pending_file::pending_file(path target) : d_target(std::move(target))
{
    std::error_code unresolved;
    d_place = std::filesystem::weakly_canonical(d_target, unresolved);
    if (unresolved)
        d_place = d_target;
    require_file_or_nothing(d_target); // The rename would replace a device.
    d_temporary =
        d_place.parent_path() / fmt::format(".gr-sar-{:08x}.tmp", std::random_device()());
    d_file.reset(std::fopen(d_temporary.c_str(), "wbx"));
    if (!d_file)
        fail();
}

pending_file::~pending_file()
{
    if (d_file && d_kept_bytes) {
        // Closing writes what is buffered, so the cut comes after it. It goes by
        // descriptor, because the name may be another file's by now.
        const int descriptor = dup(fileno(d_file.get()));
        d_file.reset();
        std::ignore = ftruncate(descriptor, *d_kept_bytes);
        close(descriptor);
    }
    if (std::error_code ignored; !d_kept_bytes)
        std::filesystem::remove(d_temporary, ignored);
}

void pending_file::unbuffer() { std::setbuf(d_file.get(), nullptr); }

void pending_file::write(const void* bytes, size_t count)
{
    if (std::fwrite(bytes, 1, count, d_file.get()) != count)
        fail();
    // The disk starts on a large piece now, and so finish() has little to wait for.
    if (count >= 1 << 24)
        sync_file_range(fileno(d_file.get()), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void pending_file::flush()
{
    if (std::fflush(d_file.get()) != 0)
        fail();
}

void pending_file::sync()
{
    flush();
    if (fsync(fileno(d_file.get())) != 0)
        fail();
}

void pending_file::finish()
{
    if (!d_file)
        return;
    sync();
    if (std::fclose(d_file.release()) != 0)
        fail();
}

void pending_file::commit()
{
    finish();
    move_into_place();
}

void pending_file::commit_unsynced()
{
    flush();
    move_into_place();
}

void pending_file::publish()
{
    sync();
    move_into_place();
    d_kept_bytes = ftello(d_file.get());
}

void pending_file::keep(const path& meanwhile)
{
    flush();
    if (!d_kept_bytes) {
        if (std::rename(d_temporary.c_str(), meanwhile.c_str()) != 0)
            fail();
        d_temporary = meanwhile;
    }
    d_kept_bytes = ftello(d_file.get());
}

void pending_file::move_into_place()
{
    if (!d_published && std::rename(d_temporary.c_str(), d_place.c_str()) != 0)
        fail();
    d_published = true;
}

void pending_file::fail() const
{
    const std::string cause = last_error();
    throw std::runtime_error(fmt::format(
        "{}: cannot write it ({}); choose a folder that exists, is writable and has room",
        d_target.string(),
        cause));
}

} // namespace gr::sar::io

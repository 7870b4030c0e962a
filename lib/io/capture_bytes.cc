// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/capture_bytes.h"
#include "io/capture_checks.h"
#include "io/capture_containers.h"

namespace gr::sar::io {
namespace {

void check_start(const file_bytes& data, int64_t header_bytes)
{
    check_not_empty(data.size());
    require_bare_samples(data, header_bytes);
}

class one_file final : public capture_bytes
{
public:
    explicit one_file(file_bytes data) : d_data(std::move(data)) {}

    int64_t size() const override { return d_data.size(); }

    void read(byte_range wanted, unsigned char* out) const override
    {
        d_data.read(wanted, out);
    }

private:
    file_bytes d_data;
};

class several_files final : public capture_bytes
{
public:
    several_files(const std::vector<path>& names, int64_t header_bytes)
        : d_files([names](size_t n) { return std::make_shared<file_bytes>(names[n]); }),
          d_header_bytes(header_bytes)
    {
        for (const path& name : names) {
            const file_bytes data(name);
            naming_file(name, [&] {
                check_start(data, header_bytes);
                check_has_samples(data.size() - header_bytes);
            });
            d_files.append(data.size() - header_bytes);
        }
    }

    int64_t size() const override { return d_files.size(); }

    void read(byte_range wanted, unsigned char* out) const override
    {
        d_files.visit(wanted.offset,
                      wanted.size,
                      [&](const file_bytes& data, int64_t first, int64_t count) {
                          data.read({ d_header_bytes + first, count }, out);
                          out += count;
                      });
    }

private:
    file_sequence<file_bytes> d_files;
    int64_t d_header_bytes;
};

} // namespace

std::unique_ptr<capture_bytes> bytes_of(file_bytes data, int64_t header_bytes)
{
    check_start(data, header_bytes);
    return std::make_unique<one_file>(std::move(data));
}

std::unique_ptr<capture_bytes> joined_bytes(const std::vector<path>& names,
                                            int64_t header_bytes)
{
    return std::make_unique<several_files>(names, header_bytes);
}

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/cphd/reader.h"
#include "stream/supply_streamer.h"
#include <gnuradio/sar/cphd_source.h>

namespace gr::sar {
namespace {

class cphd_source_impl final : public supplied_source<cphd_source>
{
public:
    explicit cphd_source_impl(io::cphd::opened_channel opened)
        : gr::block("cphd_source", ports(0), ports(1)),
          supplied_source("cphd_source", std::move(opened.supply), 1),
          d_info(std::move(opened.info)),
          d_channel(opened.channel),
          d_skipped(opened.skipped_vectors)
    {
        if (d_skipped > 0)
            warn(fmt::format("skipped {} vector(s) with no signal or unusable parameters",
                             d_skipped));
    }

    const cphd_info& info() const override { return d_info; }
    const cphd_channel& channel() const override { return d_info.channels[d_channel]; }
    int64_t skipped_vectors() const override { return d_skipped; }

private:
    cphd_info d_info;
    size_t d_channel;
    int64_t d_skipped;
};

} // namespace

cphd_source::sptr cphd_source::make(const std::filesystem::path& path,
                                    const cphd_options& options)
{
    return gnuradio::make_block_sptr<cphd_source_impl>(
        io::cphd::open_channel(io::file_bytes(path), options));
}

} // namespace gr::sar

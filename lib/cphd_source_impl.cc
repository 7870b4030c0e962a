// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/supply_streamer.h"

#include <gnuradio/sar/cphd_source.h>
#include <gnuradio/sar/cphd_store.h>

namespace gr::sar {
namespace {

class cphd_source_impl final : public supplied_source<cphd_source>
{
public:
    explicit cphd_source_impl(const cphd_store::sptr& store)
        : gr::block("cphd_source", ports(0), ports(1)),
          supplied_source("cphd_source", pulse_supply::of(store), 1),
          d_store(store)
    {
        for (const std::string& warning : store->warnings())
            warn(warning);
    }

    const cphd_info& info() const override { return d_store->info(); }
    const cphd_channel& channel() const override { return d_store->channel(); }
    int64_t skipped_vectors() const override { return d_store->skipped_vectors(); }

private:
    cphd_store::sptr d_store;
};

} // namespace

cphd_source::sptr cphd_source::make(const std::filesystem::path& path,
                                    const cphd_options& options)
{
    return gnuradio::make_block_sptr<cphd_source_impl>(cphd_store::make(path, options));
}

} // namespace gr::sar

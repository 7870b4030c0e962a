// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/supply_streamer.h"
#include <gnuradio/sar/gotcha_source.h>

namespace gr::sar {

gotcha_source::sptr gotcha_source::make(const std::vector<std::filesystem::path>& files,
                                        bool autofocus)
{
    return gnuradio::make_block_sptr<supplied_source<gotcha_source>>(
        "gotcha_source", pulse_supply::of(pulse_store::gotcha(files, autofocus)), 1);
}

} // namespace gr::sar

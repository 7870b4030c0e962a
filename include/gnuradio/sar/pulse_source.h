// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse_store.h>
#include <gnuradio/sar/source_block.h>

namespace gr::sar {

//! Streams pulses that are already in memory, with their tags.
class SAR_API pulse_source : public source_block
{
public:
    using sptr = std::shared_ptr<pulse_source>;

    //! \p samples holds the pulses of \p described end to end.
    static sptr
    make(std::vector<complex> samples, sar::geometry described, int64_t laps = 1);

    //! The store's samples must be on the host.
    static sptr make(const pulse_store::sptr& store, int64_t laps = 1);
};

} // namespace gr::sar

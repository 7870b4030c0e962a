// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What radios say of their samples, in stream tags and in the metadata of PDUs.

#include "core/radio_time.h"
#include <gnuradio/sar/stream_block.h>

#include <deque>
#include <memory>

namespace gr::sar {

const pmt::pmt_t& radio_time_key();

//! Tags the first sample of \p out as a UHD source would.
void write_radio_tags(const radio_report& report, output_span& out);

//! Adds a tag to \p report, and returns whether it was one of a radio's.
bool read_radio_tag(const pmt::pmt_t& key, const pmt::pmt_t& value, radio_report& report);

struct radio_pdu {
    const complex* items = nullptr; //!< These belong to the message
    size_t count = 0;
    radio_report report;
    std::optional<double> pri;
};

radio_pdu read_radio_pdu(const pmt::pmt_t& message);

//! Notices a sender that refills its vectors, which messages share and do not copy.
class vector_reuse_watch
{
public:
    //! A warning, for the first \p message whose vector is that of a recent one.
    std::optional<std::string> check(const pmt::pmt_t& message);

private:
    std::deque<std::weak_ptr<pmt::pmt_base>> d_recent;
    bool d_has_warned = false;
};

//! A warning if \p in, the first samples after a restart, do not give their time.
std::optional<std::string> untimed_restart(const input_span& in);

} // namespace gr::sar

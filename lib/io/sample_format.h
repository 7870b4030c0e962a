// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse_batch.h>

#include <string>

namespace gr::sar::io {

enum class sample_order {
    plain,
    two_lanes,  //!< A chirp of each channel in turn, by pairs of samples: I0 I1 Q0 Q1
    four_lanes, //!< Every channel's I, and then every channel's Q
};

//! How samples are stored. Integers map to -1 up to 1, and unsigned ones are centred.
struct sample_format {
    std::string name;
    sample_encoding encoding; //!< Once they have been put in plain order
    sample_order order;

    //! Returns how many values did not fit. Only SigMF's datatypes have it.
    size_t (*encode)(const complex* samples, size_t count, unsigned char* stored);

    int64_t bytes() const { return static_cast<int64_t>(encoding.bytes()); }
};

//! What takes a stored number to the range from -1 up to 1.
float unit_scale_of(sample_encoding encoding);

//! These refuse an unknown name, listing the choices. Letter case does not matter.
const sample_format& sigmf_datatype(const std::string& name);
const sample_format& raw_format(const std::string& name); //!< Those, or a DCA1000's

} // namespace gr::sar::io

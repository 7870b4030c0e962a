// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/types.h>

#include <string>

namespace gr::sar::io {

//! How samples are stored. Integers map to -1 up to 1, and unsigned ones are centred.
struct sample_format {
    std::string name;
    int64_t bytes; //!< Of one sample
    int64_t group; //!< So many samples are stored together, and decoded together

    void (*decode)(const unsigned char* stored, size_t count, complex* samples);

    //! Returns how many values did not fit. Only SigMF's datatypes have it.
    size_t (*encode)(const complex* samples, size_t count, unsigned char* stored);
};

//! These refuse an unknown name, listing the choices. Letter case does not matter.
const sample_format& sigmf_datatype(const std::string& name);
const sample_format& raw_format(const std::string& name); //!< Those, or `dca1000`

} // namespace gr::sar::io

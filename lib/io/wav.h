// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/capture.h"

namespace gr::sar::io {

struct wav_file {
    capture contents;     //!< Real samples, with no segments
    std::string datatype; //!< As SigMF would call it
};

//! Opens uncompressed WAV or RF64, and warns if its length is not as its header says.
wav_file open_wav(const path& name);

} // namespace gr::sar::io

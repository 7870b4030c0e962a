// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/files.h"
#include <gnuradio/sar/image.h>
#include <gnuradio/sar/susan.h>

namespace gr::sar::io {

//! A table of frame, row, col, score, x, y and z. It grows by whole images, and replaces
//! an existing file only with the first of them.
class corner_csv
{
public:
    //! Throws at once if the file could not be written.
    explicit corner_csv(const path& name);

    void add(const image_info& info, const std::vector<corner>& corners);

    //! For a stream that may have had no image.
    void publish() { d_file.publish(); }

private:
    pending_file d_file;
};

} // namespace gr::sar::io

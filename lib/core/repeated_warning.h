// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/types.h>

#include <utility>

namespace gr::sar {

//! Passes on the first few warnings of a kind that a live radio could raise without end.
class repeated_warning
{
public:
    //! \p afterwards is added to the last, to say what becomes of the rest.
    repeated_warning(warning_handler warn, const char* afterwards)
        : d_warn(std::move(warn)), d_afterwards(afterwards)
    {
    }

    void operator()(const std::string& message)
    {
        if (d_warn && d_left > 0)
            d_warn(--d_left > 0 ? message : message + "; " + d_afterwards);
    }

private:
    warning_handler d_warn;
    const char* d_afterwards;
    int d_left = 10;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The NITF container, as far as SICD uses it.

#include "io/file_bytes.h"

#include <gnuradio/sar/geodesy.h>

namespace gr::sar::io::sicd {

struct nitf_contents {
    std::string xml;
    std::vector<byte_range> segments; //!< The pixels, in whole rows from the first
};

//! None unless it is a NITF file whose first XML is a SICD's.
std::optional<nitf_contents> read_nitf(const file_bytes& in);

struct nitf_description {
    int64_t rows;
    int64_t cols;
    std::array<geodetic, 4> corners; //!< Clockwise from the first pixel
    std::string start_time;          //!< In RFC 3339
    std::string title;
    std::string source;
    std::string classification;
    std::string xml;
};

//! A file of float pixels is the header, each segment's subheader and rows, and the end.
struct nitf_layout {
    struct segment {
        std::string subheader;
        row_range rows;
    };

    std::string header;
    std::vector<segment> segments;
    std::string end;
};

constexpr auto written_version = "1.3.0";

nitf_layout lay_out(const nitf_description& described);

} // namespace gr::sar::io::sicd

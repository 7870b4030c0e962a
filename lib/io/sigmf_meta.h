// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The part of a SigMF metadata file that says what the samples are.

#include "io/capture_time.h"
#include "io/files.h"
#include "io/sample_format.h"

#include <vector>

namespace gr::sar::io {

struct sigmf_capture {
    int64_t start = 0; //!< In frames from the start of the dataset
    int64_t header_bytes = 0;
    std::optional<written_time> datetime;
    std::optional<int64_t> global_index;
    std::optional<double> frequency;
    bool had_rx_time = false; //!< `gr_sar:rx_time`: the datetime is a radio's own tag
    bool follows_overflow = false; //!< `gr_sar:overflow`: nothing says how much was lost
};

struct sigmf_meta {
    const sample_format* datatype = nullptr;
    int channels = 1;
    std::optional<double> sample_rate;
    std::optional<std::string> dataset; //!< The data file, if it has a name of its own
    int64_t trailing_bytes = 0;
    std::vector<sigmf_capture> captures; //!< From frame 0, each later than the last
};

//! The usual names of a recording's files, given either or the name that they share.
path sigmf_meta_name(const path& name);
path sigmf_data_name(const path& name);

path sigmf_dataset_of(const path& meta_name, const sigmf_meta& meta);

sigmf_meta read_sigmf_meta(const path& name);

//! Describes a dataset of the usual name that holds nothing but samples.
void write_sigmf_meta(pending_file& out, const sigmf_meta& meta);

} // namespace gr::sar::io

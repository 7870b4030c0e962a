// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What a running block's input comes through.

#include <gnuradio/block.h>

#include <filesystem>

namespace gr::sar {

//! The block itself comes first.
std::vector<const gr::block*> blocks_up_from(const gr::block& last);

//! The files of the sources and resamplers that feed a block, which it must spare.
class upstream_files
{
public:
    upstream_files() = default;
    explicit upstream_files(const gr::block& writer);

    //! Refuses to write \p output if that would replace any of them.
    void protect_from(const std::filesystem::path& output) const;

private:
    std::vector<std::filesystem::path> d_files;
};

} // namespace gr::sar

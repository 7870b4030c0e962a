// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What keeps a run from destroying its own inputs, or half of its earlier outputs.

#include <gnuradio/sar/api.h>

#include <filesystem>
#include <memory>
#include <vector>

namespace gr::sar {

//! The image and all that reading it may open: a sidecar, a header, a VRT's sources.
SAR_API std::vector<std::filesystem::path> files_read(const std::filesystem::path& image);

//! The output and all else that saving it replaces or removes.
SAR_API std::vector<std::filesystem::path>
files_written(const std::filesystem::path& output);

/*!
 * \brief Outputs that replace the earlier files together, or not at all.
 *
 * While it is open, whatever saves one of them leaves it under a temporary name.
 */
class SAR_API output_group
{
public:
    explicit output_group(const std::vector<std::filesystem::path>& outputs);
    ~output_group();
    output_group(const output_group&) = delete;
    output_group& operator=(const output_group&) = delete;

    //! Either ends it. The destructor discards.
    void commit();
    void discard();

private:
    struct state;
    std::unique_ptr<state> d_state;
};

} // namespace gr::sar

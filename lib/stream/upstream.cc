// SPDX-License-Identifier: GPL-3.0-or-later

#include "stream/upstream.h"
#include "io/files.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>

#include <gnuradio/buffer_reader.h>
#include <gnuradio/sar/capture_source.h>
#include <gnuradio/sar/image_source.h>
#include <gnuradio/sar/output_group.h>
#include <gnuradio/sar/slc_resampler.h>

#include <algorithm>

namespace gr::sar {

std::vector<const gr::block*> blocks_up_from(const gr::block& last)
{
    std::vector<const gr::block*> found{ &last };
    for (size_t i = 0; i < found.size(); ++i) {
        const block_detail_sptr links = found[i]->detail();
        for (int port = 0; links && port < links->ninputs(); ++port) {
            const gr::block* writer = links->input(port)->buffer()->link().get();
            if (std::find(found.begin(), found.end(), writer) == found.end())
                found.push_back(writer);
        }
    }
    return found;
}

upstream_files::upstream_files(const gr::block& writer)
{
    const auto add = [this](const auto* source) {
        if (source)
            for (io::path& file : source->files())
                d_files.push_back(std::move(file));
    };
    for (const gr::block* each : blocks_up_from(writer)) {
        add(dynamic_cast<const image_source*>(each));
        add(dynamic_cast<const capture_source*>(each));
        add(dynamic_cast<const slc_resampler*>(each));
    }
}

void upstream_files::protect_from(const io::path& output) const
{
    for (const io::path& written : files_written(output))
        for (const io::path& read : d_files)
            require(
                !io::is_same_file(written, read),
                "{}: it would replace {}, which this flowgraph reads; use another name",
                output.string(),
                read.string());
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/capture_series.h"
#include "io/capture_bytes.h"

namespace gr::sar::io {
namespace {

class series_samples final : public sample_reader
{
public:
    series_samples(const std::vector<path>& names,
                   const capture_options& options,
                   sample_encoding encoding)
        : d_files([names, options](size_t n) {
              return std::shared_ptr(open_capture({ names[n] }, options).samples);
          }),
          d_encoding(encoding)
    {
    }

    void append(int64_t samples) { d_files.append(samples); }

    sample_encoding encoding() const override { return d_encoding; }

    void read_stored(int64_t first, int64_t count, unsigned char* out) const override
    {
        d_files.visit(
            first, count, [&](const sample_reader& part, int64_t from, int64_t some) {
                part.read_stored(from, some, out);
                out += some * d_encoding.bytes();
            });
    }

private:
    file_sequence<sample_reader> d_files;
    sample_encoding d_encoding;
};

std::string layout_of(const capture& opened)
{
    const sample_encoding stored = opened.samples->encoding();
    return fmt::format("{} channel(s) of {} in {} bytes at {:.9g} Hz",
                       opened.info.channels,
                       opened.info.format,
                       stored.bytes(),
                       opened.info.sample_rate.value_or(0));
}

} // namespace

capture open_series(const std::vector<path>& names, const capture_options& options)
{
    const capture first = open_capture({ names.front() }, options);
    auto samples =
        std::make_unique<series_samples>(names, options, first.samples->encoding());
    capture_info all{
        first.info.format, first.info.channels, first.info.sample_rate, 0, {}, {}
    };
    for (const path& name : names) {
        capture part = open_capture({ name }, options);
        require(layout_of(part) == layout_of(first) &&
                    part.samples->encoding().type == samples->encoding().type,
                "{}: it has {}, but {} has {}; give the files of one capture",
                name.string(),
                layout_of(part),
                names.front().string(),
                layout_of(first));
        require(
            !part.info.is_cut || &name == &names.back(),
            "{}: it is cut short, which would shift the files after it; copy it again",
            name.string());
        for (capture_segment& segment : part.info.segments) {
            segment.start += all.frames;
            all.segments.push_back(segment);
        }
        all.frames += part.info.frames;
        all.files.insert(all.files.end(), part.info.files.begin(), part.info.files.end());
        all.is_cut = part.info.is_cut;
        for (const std::string& message : part.info.warnings)
            all.warnings.push_back(name.filename().string() + ": " + message);
        samples->append(part.info.frames * all.channels);
    }
    return { std::move(all), std::move(samples) };
}

} // namespace gr::sar::io

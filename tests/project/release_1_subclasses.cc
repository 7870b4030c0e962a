// SPDX-License-Identifier: GPL-3.0-or-later

// Classes that implement release 1's interfaces, as a user's wrapper or mock would. They
// must still compile and be complete. Do not edit them to follow a change.

#include <gnuradio/sar/backprojection.h>
#include <gnuradio/sar/backprojector.h>
#include <gnuradio/sar/capture_sink.h>
#include <gnuradio/sar/capture_source.h>
#include <gnuradio/sar/cphd_source.h>
#include <gnuradio/sar/gotcha_source.h>
#include <gnuradio/sar/image_collector.h>
#include <gnuradio/sar/image_sink.h>
#include <gnuradio/sar/image_source.h>
#include <gnuradio/sar/interferogram.h>
#include <gnuradio/sar/pulse_collector.h>
#include <gnuradio/sar/pulse_framer.h>
#include <gnuradio/sar/pulse_source.h>
#include <gnuradio/sar/range_compression.h>
#include <gnuradio/sar/range_ingest.h>
#include <gnuradio/sar/raw_simulator_source.h>
#include <gnuradio/sar/simulator_source.h>
#include <gnuradio/sar/slc_resampler.h>
#include <gnuradio/sar/source_block.h>
#include <gnuradio/sar/susan.h>
#include <gnuradio/sar/susan_filter.h>
#include <gnuradio/sar/track_tagger.h>

#include <type_traits>

namespace gr::sar::release_1 {

struct own_backprojection_engine : backprojection_engine {
    void read(size_t first, size_t count, complex* out) override;
    void assign(const complex* pixels) override;
    void move_to(const grid& pixels) override;
    double tiled_share() override;
    sar::backend backend() const override;
    void accumulate(const pulse& described, const complex* profile, int bins) override;
};
static_assert(!std::is_abstract_v<own_backprojection_engine>);

struct own_backprojector : backprojector {
    void set_initial_image(const image& initial) override;
    void resume_from(const image& partial) override;
    void set_checkpoint(const std::filesystem::path& path) override;
    void reset() override;
    void snapshot() override;
    void set_grid(const grid& pixels) override;
    image image_so_far() override;
    int64_t pulses() const override;
    double tiled_share() override;
    sar::factorization factorization() override;
    sar::backend backend() const override;
};
static_assert(!std::is_abstract_v<own_backprojector>);

struct own_capture_sink : capture_sink {
    int64_t frames() const override;
};
static_assert(!std::is_abstract_v<own_capture_sink>);

struct own_capture_source : capture_source {
    std::vector<std::filesystem::path> files() const override;
    std::string format() const override;
    int channels() const override;
    std::optional<double> sample_rate() const override;
    std::optional<double> frequency() const override;
    std::optional<double> start_time() const override;
    int64_t breaks() const override;
    int64_t frames() const override;
    int64_t frames_sent() const override;
};
static_assert(!std::is_abstract_v<own_capture_source>);

struct own_cphd_source : cphd_source {
    const cphd_info& info() const override;
    const cphd_channel& channel() const override;
    int64_t skipped_vectors() const override;
    const sar::geometry& geometry() const override;
};
static_assert(!std::is_abstract_v<own_cphd_source>);

struct own_gotcha_source : gotcha_source {
    const sar::geometry& geometry() const override;
};
static_assert(!std::is_abstract_v<own_gotcha_source>);

struct own_image_collector : image_collector {
    std::vector<image> take_images() override;
    void recycle(image used) override;
};
static_assert(!std::is_abstract_v<own_image_collector>);

struct own_image_sink : image_sink {
    int64_t saved() const override;
};
static_assert(!std::is_abstract_v<own_image_sink>);

struct own_image_source : image_source {
    const image_info& info() const override;
    item_type type() const override;
};
static_assert(!std::is_abstract_v<own_image_source>);

struct own_interferogram : interferogram {
};
static_assert(!std::is_abstract_v<own_interferogram>);

struct own_pulse_collector : pulse_collector {
    std::vector<collected_pulse> take_pulses() override;
    int64_t pulses() const override;
    int64_t dropped_pulses() const override;
};
static_assert(!std::is_abstract_v<own_pulse_collector>);

struct own_pulse_framer : pulse_framer {
    int64_t pulses() const override;
    int64_t dropped_pulses() const override;
};
static_assert(!std::is_abstract_v<own_pulse_framer>);

struct own_pulse_source : pulse_source {
    const sar::geometry& geometry() const override;
};
static_assert(!std::is_abstract_v<own_pulse_source>);

struct own_range_compressor : range_compressor {
    collection begin(const collection& input) override;
    collection profiles() const override;
    bool add(const pulse& described, const complex* samples) override;
    size_t waiting() const override;
    void flush(const destination& place_for) override;
    std::optional<int64_t> end(std::optional<int64_t> pulse_count,
                               const destination& place_for) override;
    sar::backend backend() const override;
};
static_assert(!std::is_abstract_v<own_range_compressor>);

struct own_range_ingest : range_ingest {
    sar::backend backend() const override;
};
static_assert(!std::is_abstract_v<own_range_ingest>);

struct own_raw_simulator_source : raw_simulator_source {
};
static_assert(!std::is_abstract_v<own_raw_simulator_source>);

struct own_simulator_source : simulator_source {
    const sar::geometry& geometry() const override;
};
static_assert(!std::is_abstract_v<own_simulator_source>);

struct own_slc_resampler : slc_resampler {
    sar::backend backend() const override;
    int64_t rows_done() const override;
    size_t peak_bytes() const override;
};
static_assert(!std::is_abstract_v<own_slc_resampler>);

struct own_source_block : source_block {
    const sar::geometry& geometry() const override;
};
static_assert(!std::is_abstract_v<own_source_block>);

struct own_susan_engine : susan_engine {
    const susan_options& options() const override;
    void set_thresholds(std::optional<double> threshold,
                        std::optional<double> geometric_threshold) override;
    susan_strip strip_at(int first_row, int rows, int cols) const override;
    void filter(const susan_strip& strip, const float* in, float* out) override;
    std::vector<corner> take_corners() override;
};
static_assert(!std::is_abstract_v<own_susan_engine>);

struct own_susan_filter : susan_filter {
    void set_threshold(std::optional<double> threshold) override;
    void set_geometric_threshold(std::optional<double> threshold) override;
    susan_options options() const override;
    int64_t rows_done() const override;
    int64_t corners_found() const override;
};
static_assert(!std::is_abstract_v<own_susan_filter>);

struct own_track_tagger : track_tagger {
    int64_t pulses() const override;
    int64_t dropped_pulses() const override;
    int64_t gated_pulses() const override;
};
static_assert(!std::is_abstract_v<own_track_tagger>);

} // namespace gr::sar::release_1

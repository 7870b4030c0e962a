// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/sigmf_timeline.h"
#include "core/require.h"

#include <algorithm>

namespace gr::sar::io {
namespace {

using captures = std::vector<sigmf_capture>;

bool is_counted(const sigmf_capture& each) { return each.global_index.has_value(); }

//! Each capture's place in the original stream. One that does not say follows the last.
std::vector<int64_t> indices_of(const captures& all)
{
    std::vector<int64_t> indices;
    int64_t lost = 0;
    for (const sigmf_capture& each : all) {
        if (each.global_index)
            lost = *each.global_index - each.start;
        indices.push_back(each.start + lost);
    }
    return indices;
}

//! How far a datetime may stray from the count of samples and still agree with it.
double tolerance_of(const captures& all, double rate)
{
    if (std::all_of(all.begin() + 1, all.end(), is_counted))
        return 1;
    // Writers drop trailing zeros, so a time with few digits need not be a coarse one.
    double resolution = 1e-3;
    for (const sigmf_capture& each : all)
        if (each.datetime)
            resolution = std::min(resolution, each.datetime->resolution);
    return std::max(0.5 / rate, 0.999 * resolution);
}

//! The time of the first sample, if it is stated or can be counted back to.
std::optional<radio_time>
start_of(const captures& all, const std::vector<int64_t>& indices, double rate)
{
    if (all[0].datetime)
        return all[0].datetime->time;
    if (std::none_of(all.begin(), all.end(), is_counted))
        return {};
    for (size_t i = 1; i < all.size(); ++i)
        if (const std::optional<written_time>& stated = all[i].datetime)
            return stated->time + static_cast<double>(indices[0] - indices[i]) / rate;
    return radio_time{};
}

void time_by_counting(const captures& all,
                      double rate,
                      std::vector<capture_segment>& segments)
{
    const std::vector<int64_t> indices = indices_of(all);
    const double tolerance = tolerance_of(all, rate);
    segments[0].time = start_of(all, indices, rate);
    size_t anchor = 0; // Counting from the last date that was taken piles up no error
    for (size_t i = 1; i < all.size(); ++i) {
        const int64_t lost =
            (indices[i] - all[i].start) - (indices[i - 1] - all[i - 1].start);
        std::optional<radio_time> counted;
        if (const std::optional<radio_time>& known = segments[anchor].time;
            known && lost >= 0)
            counted = *known + static_cast<double>(indices[i] - indices[anchor]) / rate;
        const std::optional<written_time>& stated = all[i].datetime;
        if (stated && (!counted || std::abs(stated->time - *counted) > tolerance)) {
            segments[i].time = stated->time;
            anchor = i;
        } else if (lost != 0) {
            require(lost > 0,
                    "core:global_index runs backwards at sample {}; correct it, or give "
                    "that capture a core:datetime",
                    all[i].start);
            segments[i].time = counted;
        }
    }
}

void time_by_dates_alone(const captures& all, std::vector<capture_segment>& segments)
{
    const std::vector<int64_t> indices = indices_of(all);
    for (size_t i = 0; i < all.size(); ++i) {
        if (const std::optional<written_time>& stated = all[i].datetime)
            segments[i].time = stated->time;
        else
            require(i == 0 ||
                        indices[i] - indices[i - 1] == all[i].start - all[i - 1].start,
                    "it lost samples before sample {}, but has no core:sample_rate to "
                    "time them by; give a sample rate",
                    all[i].start);
    }
}

} // namespace

std::vector<capture_segment> segments_of(const sigmf_meta& meta)
{
    std::vector<capture_segment> segments;
    bool from_radio = false;
    for (const sigmf_capture& each : meta.captures) {
        segments.push_back({ each.start, {}, each.frequency, each.follows_overflow });
        if (each.had_rx_time && each.datetime) {
            segments.back().time = each.datetime->time;
            from_radio = true;
        }
    }
    if (from_radio)
        return segments;
    if (meta.sample_rate)
        time_by_counting(meta.captures, *meta.sample_rate, segments);
    else
        time_by_dates_alone(meta.captures, segments);
    return segments;
}

} // namespace gr::sar::io

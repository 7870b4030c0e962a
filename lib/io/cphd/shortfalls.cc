// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/cphd/shortfalls.h"

namespace gr::sar::io::cphd {

std::string swath_warning(const metadata& file, const vector_sample& sample)
{
    for (size_t n = 0; n < sample.size() && file.info.domain == domain::frequency; ++n) {
        const parameter_record record = sample.record(file, n);
        const double periods = (record.swath()[1] - record.swath()[0]) / record.period();
        if (periods > 1.001 && std::isfinite(periods))
            return fmt::format(
                "its swath, TOA2 - TOA1, is {:.3g} times the period 1/SCSS, so "
                "only {:.4g} m of slant range is imaged, and echoes from beyond "
                "that show in it as ghosts",
                periods,
                range_per_delay * record.period());
    }
    return "";
}

std::string dwell_warning(const metadata& file,
                          const vector_times& times,
                          const std::vector<vec3>& corners)
{
    if (!file.dwell)
        return "";
    const auto lit_at = [&](vec3 point) {
        const std::array<double, 2> dwell =
            file.dwell->at(file.surface.coordinates_of(point));
        std::vector<int64_t> numbers;
        for (const auto& [number, time] : times)
            if (time >= dwell[0] && time <= dwell[1])
                numbers.push_back(number);
        return numbers;
    };
    size_t fewest = times.size();
    vec3 middle;
    for (const vec3& corner : corners)
        middle = middle + 1 / static_cast<double>(corners.size()) * corner;
    const std::vector<int64_t> central = lit_at(middle);
    bool slides = false;
    for (const vec3& corner : corners) {
        const std::vector<int64_t> lit = lit_at(corner);
        fewest = std::min(fewest, lit.size());
        slides |= lit != central;
    }
    // A staring spotlight's dwell often leaves a margin at each end, and so may rounding.
    const auto all = static_cast<double>(times.size());
    if (static_cast<double>(fewest + 2) >= (slides ? 0.98 : 0.85) * all)
        return "";
    const std::string remedy =
        central.empty()
            ? "choose the --pulses that light it"
            : fmt::format("form a small area from the vectors that light it, which for "
                          "the middle of this one are --pulses {}:{}",
                          central.front(),
                          central.back() + 1);
    return fmt::format(
        "its dwell times light part of the area with only {:.0f}% of the chosen "
        "vectors, but gr-sar puts all of them in every pixel, so targets there "
        "are weak and have high sidelobes; {}",
        100 * static_cast<double>(fewest) / all,
        remedy);
}

std::string range_rate_warning(const metadata& file,
                               const vector_sample& sample,
                               vec3 center,
                               const std::vector<vec3>& corners)
{
    double cells = 0;
    for (size_t n = 0; n < sample.size(); ++n) {
        const parameter_record record = sample.record(file, n);
        const double undone = record.range_rate_error_at(center).delay;
        for (const vec3& corner : corners)
            cells =
                std::max(cells,
                         record.bandwidth() *
                             std::abs(record.range_rate_error_at(corner).delay - undone));
    }
    if (cells < 0.25)
        return "";
    return fmt::format(
        "its range-rate term aFRR1 is undone only at the centre, and shifts the "
        "area's edge by {:.2g} of a resolution cell in range; smaller areas, each "
        "with its own --center-llh, are truer",
        cells);
}

} // namespace gr::sar::io::cphd

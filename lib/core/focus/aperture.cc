// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/focus/aperture.h"
#include "core/vectors.h"

namespace gr::sar::focusing {

aperture::aperture(work_queue& queue, int bins, double beamwidth)
    : d_queue(queue),
      d_bins(bins),
      d_beamwidth(beamwidth),
      d_slab_profiles(std::max((1 << 22) / bins, 1)),
      d_filled(d_slab_profiles)
{
}

void aperture::open_slab()
{
    d_open_slab.reset();
    const auto unused = std::find_if(
        d_slabs.begin(), d_slabs.end(), [](auto& slab) { return slab.use_count() == 1; });
    d_open_slab = unused != d_slabs.end()
                      ? *unused
                      : d_slabs.emplace_back(
                            d_queue.allocate(d_slab_profiles * d_bins * sizeof(sample)));
    d_filled = 0;
}

void aperture::add(const std::vector<arrival>& profiles)
{
    for (auto next = profiles.begin(); next != profiles.end();) {
        if (d_filled == d_slab_profiles)
            open_slab();
        sample* const first = static_cast<sample*>(d_open_slab.get()) + d_filled * d_bins;
        std::vector<const sample*> sources;
        for (; next != profiles.end() && d_filled < d_slab_profiles; ++next, ++d_filled) {
            d_profiles.push_back(
                { next->first, first + sources.size() * d_bins, d_open_slab });
            sources.push_back(as_samples(next->second));
        }
        d_queue.run(static_cast<int>(sources.size()),
                    keep_step{ d_sources.upload(d_queue, sources), d_bins, first });
    }
    corrections.resize(size(), corrections.empty() ? vec3{} : corrections.back());
}

void aperture::settle(int count, int history)
{
    d_settled = std::min(count, history);
    d_profiles.erase(d_profiles.begin(), d_profiles.begin() + (count - d_settled));
    corrections.erase(corrections.begin(), corrections.begin() + (count - d_settled));
}

const complex* aperture::profile(int n) const
{
    return reinterpret_cast<const complex*>(d_profiles[n].bins);
}

vec3 aperture::look(int n, vec3 point) const
{
    const vec3 target = point - corrections[n];
    return 0.5 * (unit(logged(n).tx - target) + unit(logged(n).rx - target));
}

double aperture::cell() const
{
    const pulse& p = logged(0);
    return p.has_band() ? speed_of_light / (2 * (p.band_high - p.band_low)) : 2 * p.step;
}

echo_step
aperture::echoes(int first, const std::vector<vec3>& points, float scale, int placed)
{
    std::vector<placed_profile> profiles;
    for (int n = first; n < size(); ++n) {
        const pulse p = corrected(n);
        profiles.push_back({ d_profiles[n].bins,
                             p.tx,
                             p.rx,
                             beam(p, d_beamwidth),
                             p.ref_range,
                             p.first,
                             1 / p.step,
                             2 * p.carrier / speed_of_light,
                             static_cast<float>(p.weight) });
    }
    const echo_step step{ d_placed.upload(d_queue, profiles),
                          d_bins,
                          d_points.upload(d_queue, points),
                          static_cast<int>(points.size()),
                          scale,
                          d_echoes.reserve(d_queue, profiles.size() * points.size()),
                          placed,
                          d_places.reserve(d_queue, profiles.size() * placed) };
    d_queue.run(size() - first, step);
    return step;
}

} // namespace gr::sar::focusing

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/probes.h"
#include "core/factorized/rows.h"

#include <algorithm>

namespace gr::sar::bp::factorized {
namespace {

// A patch, and a point of it that is from -1 to 1 of the way to its faces.
struct site {
    vec3 middle;
    vec3 shares;
};

double sign_of(int bits, int bit) { return (bits >> bit & 1) * 2.0 - 1; }

// A corner, a point of an edge or one inside. The points differ with each patch.
vec3 place_in_patch(int which, int patch)
{
    const vec3 loose{ evenly_spread(patch, 3), evenly_spread(patch, 4), 0 };
    const auto share = [](int digit, double between) {
        return digit == 1 ? between : digit - 1.0;
    };
    return { share(which % 3, loose.x),
             share(which / 3 % 3, loose.y),
             which < 9 ? 1.0 : -1.0 };
}

// From -1 to 1, and denser at the ends, where errors are.
double spread(int n, int sequence)
{
    return std::sin(pi / 2 * evenly_spread(n, sequence));
}

class site_finder
{
public:
    site_finder(const pyramid& image,
                const std::array<staged_pulse, 3>& pulses,
                vec3 extent)
        : d_image(image), d_pulses(pulses), d_extent(extent)
    {
    }

    static constexpr int outermost_patches = 6;

    // Those in the image's corners, and those nearest to the antennas.
    vec3 outermost(int n) const
    {
        if (n < 4)
            return d_image.middle_at({ sign_of(n, 0), sign_of(n, 1), sign_of(n + 1, 1) },
                                     d_extent);
        return d_image.nearest_middle(antenna(n), d_extent);
    }

    vec3 anywhere(int n) const
    {
        return d_image.middle_at({ spread(n, 0), spread(n, 1), spread(n, 2) }, d_extent);
    }

    // Over a group, a site's phase has a slope and a bend. Near the antenna these change
    // fast from patch to patch, and a fit holds only inside those that it has seen. So
    // many patches are searched for the extremes of some mixtures of the two.
    std::vector<site> extremes(int count) const
    {
        const std::vector<candidate> pool = candidates();
        double most_slope = 1e-30;
        double most_bend = 1e-30;
        for (const candidate& each : pool) {
            most_slope = std::max(most_slope, std::abs(each.slope));
            most_bend = std::max(most_bend, std::abs(each.bend));
        }
        std::vector<site> found;
        for (int n = 0; n < count; ++n) {
            const double of_slope = std::cos(pi * n / count) / most_slope;
            const double of_bend = std::sin(pi * n / count) / most_bend;
            const auto is_less = [&](const candidate& a, const candidate& b) {
                return std::abs(of_slope * a.slope + of_bend * a.bend) <
                       std::abs(of_slope * b.slope + of_bend * b.bend);
            };
            found.push_back(std::max_element(pool.begin(), pool.end(), is_less)->at);
        }
        return found;
    }

    probe probe_at(const site& at, double turns_per_metre) const
    {
        return { d_image.position(at.middle),
                 d_image.position(at.middle + products(at.shares, d_extent)),
                 turns_per_metre };
    }

private:
    struct candidate {
        site at;
        double slope;
        double bend;
    };

    vec3 antenna(int n) const { return n % 2 == 0 ? d_pulses[1].tx : d_pulses[1].rx; }

    vec3 nearest_to_antenna(int n) const
    {
        return d_image.position(outermost(4 + n % 2));
    }
    double distance_of_antenna(int n) const
    {
        return length(nearest_to_antenna(n) - antenna(n));
    }

    vec3 near_an_antenna(int n) const
    {
        const vec3 aside{ evenly_spread(n, 0), evenly_spread(n, 1), evenly_spread(n, 2) };
        return d_image.nearest_middle(
            nearest_to_antenna(n) + distance_of_antenna(n) * aside, d_extent);
    }

    std::vector<candidate> candidates() const
    {
        // From afar, all patches look much alike.
        const bool is_far = std::min(distance_of_antenna(0), distance_of_antenna(1)) >
                            20 * d_image.radius(d_image.whole().extent);
        const int patches = is_far ? 24 : 192;
        const int places = d_extent.z > 0 ? 18 : 9;
        std::vector<candidate> pool;
        for (int n = 0; n < patches; ++n) {
            const vec3 middle = n < outermost_patches ? outermost(n)
                                : n < patches / 2     ? anywhere(n)
                                                      : near_an_antenna(n);
            for (int which = 0; which < places; ++which) {
                const site at{ middle, place_in_patch(which, n) };
                const probe placed = probe_at(at, 0);
                const auto farther = [&](const staged_pulse& p) {
                    return range_to(p, placed.pixel) - range_to(p, placed.centre);
                };
                const double first = farther(d_pulses[0]);
                const double last = farther(d_pulses[2]);
                pool.push_back(
                    { at, last - first, first + last - 2 * farther(d_pulses[1]) });
            }
        }
        return pool;
    }

    const pyramid& d_image;
    std::array<staged_pulse, 3> d_pulses; // The group's first, middle and last
    vec3 d_extent;
};

} // namespace

probe_set place_probes(const pyramid& image,
                       const pulse_block& block,
                       const std::vector<int>& members,
                       vec3 extent,
                       interval band)
{
    const site_finder sites(image,
                            { block.pulses[members.front()],
                              block.pulses[members[members.size() / 2]],
                              block.pulses[members.back()] },
                            extent);
    constexpr int kinds = 4;
    constexpr int of_a_kind = probes / kinds;
    const std::vector<site> extremes = sites.extremes(of_a_kind);

    probe_set placed;
    for (int n = 0; n < of_a_kind; ++n) {
        const auto within_band = [&](int kind) {
            return band.low +
                   (band.high - band.low) * (spread(kinds * n + kind, 6) + 1) / 2;
        };
        // This order leaves every fourth mixture to the last quarter.
        const site& extreme = extremes[n * 4 % of_a_kind + n * 4 / of_a_kind];
        // Opposite corners have nearly conjugate phasors, so half of them will do.
        const site outermost{ sites.outermost(n / 4 % site_finder::outermost_patches),
                              sign_of(n, 2) * vec3{ 1, sign_of(n, 0), sign_of(n, 1) } };
        const site inside{ extreme.middle, spread(n, 3) * extreme.shares };
        const site any{ sites.anywhere(n), { spread(n, 3), spread(n, 4), spread(n, 5) } };
        placed[kinds * n] = sites.probe_at(extreme, band.high);
        placed[kinds * n + 1] = sites.probe_at(
            outermost,
            n < 4 * site_finder::outermost_patches ? band.high : within_band(1));
        placed[kinds * n + 2] = sites.probe_at(inside, within_band(2));
        placed[kinds * n + 3] = sites.probe_at(any, within_band(3));
    }
    return placed;
}

} // namespace gr::sar::bp::factorized

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/skeleton.h"
#include "core/factorized/phasors.h"
#include "core/factorized/rows.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace gr::sar::bp::factorized {
namespace {

// What is left of each pulse's phasors as pivots are taken out.
class elimination
{
public:
    explicit elimination(std::vector<phasors> rows)
        : d_rests(std::move(rows)),
          d_left(d_rests.size(), { 0, phasors::fitted }),
          d_shares(d_rests.size())
    {
    }

    const std::vector<int>& pivots() const { return d_pivots; }

    // Takes out the pulse that the pivots so far explain worst. Returns false if only
    // rounding is left of it.
    bool take_pivot()
    {
        const auto worst =
            std::max_element(d_left.begin(), d_left.end(), [](remainder a, remainder b) {
                return a.size < b.size;
            });
        if (worst->size < 1e-9F)
            return false;
        const size_t turn = d_pivots.size();
        d_pivots.push_back(static_cast<int>(worst - d_left.begin()));
        phasors unit = d_rests[d_pivots.back()];
        const float scale = 1 / std::sqrt(worst->size);
        for (int n = 0; n < probes; ++n) {
            unit.re[n] *= scale;
            unit.im[n] *= scale;
        }
        take_out(unit, d_rests, d_left.data());
        for (size_t row = 0; row < d_rests.size(); ++row)
            d_shares[row][turn] = d_left[row].share;
        return true;
    }

    // Whether the mean square over the pulses is this small at every probe.
    bool is_within(double error) const
    {
        const double most = error * static_cast<double>(d_rests.size());
        double fitted = 0;
        for (const remainder& each : d_left)
            fitted += each.size;
        if (fitted >
            most * phasors::fitted) // Then some probe fails, and this is quicker.
            return false;
        std::array<float, probes> sums{};
        for (const phasors& rest : d_rests)
            for (int n = 0; n < probes; ++n)
                sums[n] += rest.re[n] * rest.re[n] + rest.im[n] * rest.im[n];
        return *std::max_element(sums.begin(), sums.end()) <= most;
    }

    // The blend of the pivots that makes a row. Their own shares are triangular.
    std::array<double, most_kept> weights_of(size_t row) const
    {
        std::array<double, most_kept> weights{};
        std::copy(d_shares[row].begin(), d_shares[row].end(), weights.begin());
        for (size_t turn = d_pivots.size(); turn-- > 0;) {
            const auto& pivot = d_shares[d_pivots[turn]];
            const double weight = weights[turn] /= pivot[turn];
            for (size_t earlier = 0; earlier < turn; ++earlier)
                weights[earlier] -= weight * pivot[earlier];
        }
        return weights;
    }

private:
    std::vector<phasors> d_rests;
    std::vector<remainder> d_left;
    std::vector<std::array<float, most_kept>> d_shares;
    std::vector<int> d_pivots;
};

skeleton skeleton_from(const elimination& done, const std::vector<int>& members)
{
    const std::vector<int>& pivots = done.pivots();
    std::vector<size_t> turns(pivots.size());
    std::iota(turns.begin(), turns.end(), 0);
    std::sort(turns.begin(), turns.end(), [&](size_t a, size_t b) {
        return pivots[a] < pivots[b];
    });
    skeleton found{ {}, std::vector<float>(members.size() * most_kept) };
    for (const size_t turn : turns)
        found.kept.push_back(members[pivots[turn]]);
    for (size_t row = 0; row < members.size(); ++row) {
        const auto weights = done.weights_of(row);
        for (size_t n = 0; n < turns.size(); ++n)
            found.weights[row * most_kept + n] = static_cast<float>(weights[turns[n]]);
    }
    return found;
}

} // namespace

std::optional<skeleton> find_skeleton(const pyramid& image,
                                      const pulse_block& block,
                                      const std::vector<int>& members,
                                      const skeleton_goal& goal)
{
    const auto placed = place_probes(image, block, members, goal.extent, goal.band);
    elimination left(find_phasors(placed, block, members));
    while (left.pivots().size() < most_kept && left.take_pivot())
        if (left.is_within(goal.error))
            return skeleton_from(left, members);
    if (members.size() > most_kept)
        return {};
    skeleton all{ members, std::vector<float>(members.size() * most_kept) };
    for (size_t n = 0; n < members.size(); ++n)
        all.weights[n * most_kept + n] = 1;
    return all;
}

} // namespace gr::sar::bp::factorized

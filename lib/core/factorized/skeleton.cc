// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/factorized/skeleton.h"
#include "core/factorized/probes.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace gr::sar::bp::factorized {
namespace {

// The error is checked at every probe, but the last quarter is kept out of the fit.
constexpr int columns = 2 * probes; // Real and imaginary parts, as the weights are real
constexpr int fitted_columns = 3 * columns / 4;

using phasors = std::array<float, columns>;

phasors phasors_of(const staged_pulse& pulse, const probe_set& placed)
{
    phasors found;
    for (int n = 0; n < probes; ++n) {
        const probe& at = placed[n];

        const auto angle =
            static_cast<float>(2 * pi * wrap(at.farther(pulse) * at.turns_per_metre));
        found[2 * n] = std::cos(angle);
        found[2 * n + 1] = std::sin(angle);
    }
    return found;
}

float overlap(const phasors& a, const phasors& b)
{
    constexpr int lanes = 16; // Independent sums, which the compiler may vectorise
    std::array<float, lanes> sums{};
    for (int first = 0; first < fitted_columns; first += lanes)
#pragma omp simd
        for (int i = 0; i < lanes; ++i)
            sums[i] += a[first + i] * b[first + i];
    return std::accumulate(sums.begin(), sums.end(), 0.F);
}

// What is left of each pulse's phasors as pivots are taken out.
class elimination
{
public:
    explicit elimination(std::vector<phasors> rows)
        : d_rests(std::move(rows)), d_shares(d_rests.size())
    {
    }

    const std::vector<int>& pivots() const { return d_pivots; }

    // Takes out the pulse that the pivots so far explain worst, and returns the error.
    double take_pivot()
    {
        const size_t turn = d_pivots.size();
        d_pivots.push_back(d_next);
        phasors basis = d_rests[d_next];
        const float scale = 1 / std::sqrt(overlap(basis, basis));
        for (float& value : basis)
            value *= scale;

        phasors errors{};
        float largest = 0;
        for (size_t row = 0; row < d_rests.size(); ++row) {
            phasors& rest = d_rests[row];
            const float share = d_shares[row][turn] = overlap(rest, basis);
#pragma omp simd
            for (int i = 0; i < columns; ++i) {
                rest[i] -= share * basis[i];
                errors[i] += rest[i] * rest[i];
            }
            if (const float size = overlap(rest, rest); size > largest) {
                largest = size;
                d_next = static_cast<int>(row);
            }
        }
        d_spent = largest < 1e-9F;
        float worst = 0;
        for (int n = 0; n < probes; ++n)
            worst = std::max(worst, errors[2 * n] + errors[2 * n + 1]);
        return worst / static_cast<double>(d_rests.size());
    }

    // Only rounding is left to take a pivot from.
    bool is_spent() const { return d_spent; }

    // The blend of the pivots that makes a row. Their own shares are triangular.
    std::array<double, most_kept> weights_of(size_t row) const
    {
        std::array<double, most_kept> weights{};
        for (size_t turn = d_pivots.size(); turn-- > 0;) {
            double rest = d_shares[row][turn];
            for (size_t later = turn + 1; later < d_pivots.size(); ++later)
                rest -= weights[later] * d_shares[d_pivots[later]][turn];
            weights[turn] = rest / d_shares[d_pivots[turn]][turn];
        }
        return weights;
    }

private:
    std::vector<phasors> d_rests;
    std::vector<std::array<float, most_kept>> d_shares;
    std::vector<int> d_pivots;
    int d_next = 0;
    bool d_spent = false;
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
    std::vector<phasors> rows;
    rows.reserve(members.size());
    for (const int member : members)
        rows.push_back(phasors_of(block.pulses[member], placed));

    elimination left(std::move(rows));
    while (left.pivots().size() < most_kept && !left.is_spent())
        if (left.take_pivot() <= goal.error)
            return skeleton_from(left, members);
    if (members.size() > most_kept)
        return {};
    skeleton all{ members, std::vector<float>(members.size() * most_kept) };
    for (size_t n = 0; n < members.size(); ++n)
        all.weights[n * most_kept + n] = 1;
    return all;
}

} // namespace gr::sar::bp::factorized

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/focus/track_fit.h"

#include <Eigen/Cholesky>
#include <Eigen/SparseCholesky>

namespace gr::sar::focusing {
namespace {

using Eigen::Index;
using Eigen::Matrix3d;
using Eigen::MatrixXd;
using Eigen::Vector3d;
using Eigen::VectorXd;

Vector3d column(vec3 v) { return { v.x, v.y, v.z }; }

//! The four knots of a cubic B-spline that bear on a place, and their shares.
struct knot_shares {
    Index first;
    std::array<double, 4> shares;

    explicit knot_shares(double pulses) : first(static_cast<Index>(pulses / knot_pulses))
    {
        const double t = pulses / knot_pulses - static_cast<double>(first);
        const double s = 1 - t;
        shares = { s * s * s / 6,
                   2.0 / 3 - t * t * (1 - t / 2),
                   2.0 / 3 - s * s * (1 - s / 2),
                   t * t * t / 6 };
    }
};

//! The normal equations. Knots bear only on their neighbours, so they are solved for
//! first, which leaves a small system in the landmarks.
class normal_equations
{
public:
    normal_equations(Index knots, Index landmarks)
        : d_band(knots * 4, Matrix3d::Zero()),
          d_coupling(MatrixXd::Zero(3 * knots, 3 * landmarks + 1)),
          d_landmarks(MatrixXd::Zero(3 * landmarks, 3 * landmarks + 1))
    {
    }

    //! Terms in the correction at one place.
    void add(const knot_shares& at, const Matrix3d& weights, const Vector3d& right)
    {
        for (Index i = 0; i < 4; ++i) {
            d_coupling.rightCols<1>().segment<3>(3 * (at.first + i)) +=
                at.shares[i] * right;
            for (Index j = i; j < 4; ++j)
                d_band[4 * (at.first + i) + j - i] +=
                    at.shares[i] * at.shares[j] * weights;
        }
    }

    void couple(const knot_shares& at, Index landmark, const Matrix3d& weights)
    {
        for (Index i = 0; i < 4; ++i)
            d_coupling.block<3, 3>(3 * (at.first + i), 3 * landmark) +=
                at.shares[i] * weights;
    }

    void add(Index landmark, const Matrix3d& weights, const Vector3d& right)
    {
        d_landmarks.block<3, 3>(3 * landmark, 3 * landmark) += weights;
        d_landmarks.rightCols<1>().segment<3>(3 * landmark) += right;
    }

    void add(track_prior prior)
    {
        const Index knots = d_coupling.rows() / 3;
        const auto add_to = [&](Index knot, Index later, double weight) {
            d_band[4 * knot + later].diagonal().array() += weight;
        };
        constexpr std::array<double, 3> bend{ 1, -2, 1 };
        for (Index knot = 0; knot < knots; ++knot) {
            add_to(knot, 0, 1 / (prior.size * prior.size));
            for (Index i = 0; i < 3 && knot + 2 < knots; ++i)
                for (Index j = i; j < 3; ++j)
                    add_to(
                        knot + i, j - i, bend[i] * bend[j] / (prior.bend * prior.bend));
        }
    }

    //! The knots, and the landmarks' unknowns.
    std::pair<VectorXd, VectorXd> solve() const
    {
        const Eigen::SimplicialLLT<Eigen::SparseMatrix<double>,
                                   Eigen::Upper,
                                   Eigen::NaturalOrdering<int>>
            knots(band());
        const MatrixXd whitened = knots.matrixL().solve(d_coupling);
        const Index count = d_landmarks.rows();
        const MatrixXd reduced =
            d_landmarks - whitened.leftCols(count).transpose() * whitened;
        const VectorXd landmarks =
            reduced.leftCols(count).ldlt().solve(reduced.col(count));
        const VectorXd right = whitened.col(count) - whitened.leftCols(count) * landmarks;
        return { knots.matrixU().solve(right), landmarks };
    }

private:
    Eigen::SparseMatrix<double> band() const
    {
        const Index size = d_coupling.rows();
        Eigen::SparseMatrix<double> upper(size, size);
        upper.reserve(Eigen::VectorXi::Constant(size, 12));
        for (Index col = 0; col < size; ++col)
            for (Index row = std::max<Index>(col / 3 * 3 - 9, 0); row <= col; ++row)
                upper.insert(row, col) = d_band[row / 3 * 3 + col / 3](row % 3, col % 3);
        upper.makeCompressed();
        return upper;
    }

    std::vector<Matrix3d> d_band; // Each knot with itself and the next three
    MatrixXd d_coupling;          // These two have their right sides as a last column
    MatrixXd d_landmarks;
};

vec3 mean_look(const landmark& point)
{
    vec3 sum;
    double total = 1e-300;
    for (const range_measurement& each : point.ranges) {
        sum = sum + each.weight * each.look;
        total += each.weight;
    }
    return 1 / total * sum;
}

} // namespace

void fit_track(std::vector<vec3>& corrections,
               int settled,
               std::vector<landmark>& landmarks,
               track_prior prior)
{
    // The spline starts among the settled pulses, and is held to them.
    const auto pulses = static_cast<int>(corrections.size());
    const int start = std::max(settled - knot_pulses, 0);
    const auto count = static_cast<Index>(landmarks.size());
    normal_equations equations(knot_shares(pulses - 1 - start).first + 4, count);
    equations.add(prior);
    const double tie = 1 / (prior.bend * prior.bend);
    for (int n = start; n < settled; ++n)
        equations.add(knot_shares(n - start),
                      tie * Matrix3d::Identity(),
                      tie * column(corrections[n]));

    std::vector<vec3> middles;
    for (Index k = 0; k < count; ++k) {
        const landmark& point = landmarks[k];
        middles.push_back(mean_look(point));
        const Vector3d weights(
            std::pow(point.spread[0], -2), std::pow(point.spread[1], -2), 1e-6);
        equations.add(
            k,
            weights.asDiagonal(),
            weights.cwiseProduct(Vector3d(point.expected[0], point.expected[1], 0)));
    }

    for (int group = 0; group < pulses / group_pulses; ++group) {
        const int first = group * group_pulses;
        const bool is_settled = first < settled;
        vec3 known;
        for (int n = first; n < first + group_pulses && is_settled; ++n)
            known = known + 1.0 / group_pulses * corrections[n];
        const knot_shares at(is_settled ? 0 : first - start + (group_pulses - 1) / 2.0);
        Matrix3d weights = Matrix3d::Zero();
        Vector3d right = Vector3d::Zero();
        for (Index k = 0; k < count; ++k) {
            const auto& [look, excess, weight] = landmarks[k].ranges[group];
            const vec3 turn = middles[k] - look;
            const Vector3d own(
                dot(turn, landmarks[k].axes[0]), dot(turn, landmarks[k].axes[1]), 1);
            equations.add(k,
                          weight * own * own.transpose(),
                          weight * (excess - dot(look, known)) * own);
            if (is_settled)
                continue;
            const Vector3d weighted = weight * column(look);
            equations.couple(at, k, weighted * own.transpose());
            weights += weighted * column(look).transpose();
            right += excess * weighted;
        }
        equations.add(at, weights, right);
    }

    const auto [knots, moves] = equations.solve();
    if (!knots.allFinite() || !moves.allFinite())
        return;
    for (int n = settled; n < pulses; ++n) {
        const knot_shares at(n - start);
        Vector3d sum = Vector3d::Zero();
        for (Index i = 0; i < 4; ++i)
            sum += at.shares[i] * knots.segment<3>(3 * (at.first + i));
        corrections[n] = { sum.x(), sum.y(), sum.z() };
    }
    for (Index k = 0; k < count; ++k) {
        landmark& point = landmarks[k];
        point.position = point.position + moves[3 * k] * point.axes[0] +
                         moves[3 * k + 1] * point.axes[1];
    }
}

} // namespace gr::sar::focusing

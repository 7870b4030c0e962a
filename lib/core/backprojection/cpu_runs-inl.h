// SPDX-License-Identifier: GPL-3.0-or-later

// The CPU's tiled kernel where range is a polynomial. Neighbouring lanes step along the
// runs of neighbouring lines, as a GPU's threads do.

// Highway's kernels include this once for each instruction set, which its guard allows.
#if defined(SAR_CPU_RUNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SAR_CPU_RUNS_INL
#undef SAR_CPU_RUNS_INL
#else
#define SAR_CPU_RUNS_INL
#endif

#include "core/backprojection/cpu_readers-inl.h"
#include "core/backprojection/cpu_weights.h"
#include "core/backprojection/run.h"

HWY_BEFORE_NAMESPACE();
namespace gr::sar::bp::HWY_NAMESPACE {

//! What a kernel has added to a tile. Pixel (u, v) is at Side * u + v, from its corner.
template <int Side>
struct alignas(64) tile_sums {
    float re[Side * Side]{};
    float im[Side * Side]{};
    int steps_used; //!< Of u and v, inside the image
    int lines_used;
    tile_weights<Side>* weights; //!< Null unless pixels have dwells

    tile_sums(const cpu_work& work, const tile& own, tile_weights<Side>* by_dwell)
        : steps_used(std::min(Side, work.scene.rows - own.top)),
          lines_used(std::min(Side, work.scene.cols - own.left)),
          weights(by_dwell)
    {
        if (!work.cut.runs_down)
            std::swap(steps_used, lines_used);
    }

    //! \p kernel adds one pulse to \p count pixels, at the two pointers that it is given.
    template <class Kernel>
    HWY_INLINE void add(int first, int count, Kernel kernel)
    {
        kernel(weights ? weights->re : re + first, weights ? weights->im : im + first);
        if (weights)
            weights->add_to(first, count, re, im);
    }

    void add_to_image(const cpu_work& work, const tile& own) const
    {
        complex* const corner = work.image + work.scene.nearest_pixel(own.top, own.left);
        const bool down = work.cut.runs_down;
        for (int row = 0; row < (down ? steps_used : lines_used); ++row) {
            complex* const out = corner + static_cast<size_t>(row) * work.scene.cols;
            if (down)
                for (int v = 0; v < lines_used; ++v)
                    out[v] += complex(re[Side * row + v], im[Side * row + v]);
            else
                for (int u = 0; u < steps_used; ++u)
                    out[u] += complex(re[Side * u + row], im[Side * u + row]);
        }
    }
};

template <int Side, int Degree>
class run_adder
{
public:
    run_adder(const cpu_work& work, const tile& own, tile_weights<Side>* weights)
        : d_sums(work, own, weights),
          d_work(work),
          d_across(static_cast<float>(length(own.across))),
          d_radius(static_cast<float>(own.radius))
    {
        for (int r = 0; r < runs; ++r) {
            const auto middle = tile_offset::at(
                own, r / Side * steps + half - Side / 2, r % Side - Side / 2);
            d_u[r] = middle.u;
            d_v[r] = middle.v;
            d_square[r] = middle.square;
            d_dot_along[r] = middle.dot_along;
            d_along_square = middle.along_square;
        }
    }

    //! Whether the error that stepping adds to examine()'s is negligible.
    static bool can_step(const tiling& cut, const tile& own, const tile_view& view)
    {
        if constexpr (Degree < 3)
            return true;
        // A quarter of the largest cubic term in any direction.
        const double reach = half * length(own.along);
        const double angle =
            reach / (std::min(view.tx.range, view.rx.range) - own.radius);
        const double rest = 0.193 / 4 * view.wavenumber * reach * angle * angle;
        return rest * rest / 2 <= cut.tolerance / 8;
    }

    template <bool Bistatic>
    void add(const tile_view& view)
    {
        expand<Bistatic>(view);
        d_work.cubic ? add_runs<true>(view) : add_runs<false>(view);
    }

    void finish(const tile& own)
    {
        for (int step = 0; Degree == shared_curve_degree && step < steps; ++step) {
            const complex turn(
                std::polar(1.0, own.shared_curve * places[step] * places[step]));
            for (int u = step; u < Side; u += steps) {
                for (int i = Side * u; i < Side * (u + 1); ++i) {
                    const complex sum =
                        product(complex(d_sums.re[i], d_sums.im[i]), turn);
                    d_sums.re[i] = sum.real();
                    d_sums.im[i] = sum.imag();
                }
            }
        }
        d_sums.add_to_image(d_work, own);
    }

private:
    static constexpr int steps = Side / runs_per_line;
    static constexpr int half = steps / 2;
    static constexpr int runs = Side * runs_per_line;
    static constexpr int bin_degree = std::max(Degree, 2);
    //! A wider window takes longer to fill than it saves.
    static constexpr int max_reach = Side * Side / 16;
    //! Adding this leaves a small number's nearest whole one in the lowest bits.
    static constexpr float rounder = 0x1.8p23F;
    //! x^3 less this much x is least along a run.
    static constexpr float cubic_slope = 0.75F * half * half;
    //! A phasor, and those that step it and its step.
    static constexpr int rotations = std::min(Degree, 2) + 1;

    template <bool Bistatic>
    void expand(const tile_view& view)
    {
        tile_view seen = view; // A copy cannot alias the arrays
        seen.bin -= 0.5F;      // So that the nearest whole number is the bin's
        for (int r = 0; r < runs; ++r) {
            const auto along = run<Degree>::of(
                seen,
                { d_u[r], d_v[r], d_square[r], d_dot_along[r], d_along_square },
                Bistatic);
            SAR_UNROLL
            for (int n = 0; n <= Degree; ++n)
                d_bin[n][r] = along.bin.c[n];
            const float* c = along.phase.c;
            float slope = c[1];
            float curve = 0;
            if constexpr (Degree == shared_curve_degree) {
                d_bin[2][r] = seen.bin_curve;
            } else {
                curve = c[2];
                d_rotation[2][0][r] = 2 * curve;
            }
            if constexpr (Degree == 3) {
                d_cubic[r] = c[3];
                slope += cubic_slope * c[3];
            }
            d_rotation[0][0][r] = c[0] + half * (half * curve - slope);
            d_rotation[1][0][r] = slope + (1 - 2 * half) * curve;
        }

        const floats tag;
        const vector per_radian = hn::Set(tag, static_cast<float>(0.5 / pi));
        for (auto& [re, im] : d_rotation) {
            for (int r = 0; r < runs; r += lanes) {
                const vector angle = hn::Load(tag, re + r);
                const values turned = sar::HWY_NAMESPACE::wrapped_phasor(
                    tag,
                    hn::MulSub(angle, per_radian, hn::Round(hn::Mul(angle, per_radian))));
                hn::Store(turned.x, tag, re + r);
                hn::Store(turned.y, tag, im + r);
            }
        }
    }

    // The most by which the bins of two neighbouring lines differ.
    float max_bins_per_line(const tile_view& view) const
    {
        const float turning =
            d_across * d_radius / (std::min(view.tx.range, view.rx.range) - d_radius);
        return std::min(static_cast<float>(view.bins_per_line()) +
                            turning * view.bins_per_metre,
                        d_across * view.bins_per_metre);
    }

    template <bool Cubic>
    void add_runs(const tile_view& view)
    {
        const complex* profile = d_work.profiles + view.centre_sample;
        const auto for_each_run = [&](auto add) {
            for (int u = 0; u < d_sums.steps_used; u += steps)
                d_sums.add(u * Side, steps * Side, [&](float* re, float* im) {
                    for (int v = 0; v < d_sums.lines_used; v += lanes)
                        (this->*add)(profile, u / steps * Side + v, re + v, im + v);
                });
        };
        if constexpr (lanes >= 8) {
            // A vector's bins span this many, with room for rounding.
            const float spread = (lanes - 1) * max_bins_per_line(view) + 1.05F;
            if (view.reach <= max_reach && spread < lanes) {
                d_window.template fill<Cubic>(profile, view.reach);
                place_views(spread < narrow_view ? narrow_view : lanes);
                if (spread < narrow_view)
                    return for_each_run(&run_adder::add_from_window<Cubic, narrow_view>);
                return for_each_run(&run_adder::add_from_window<Cubic, lanes>);
            }
        }
        for_each_run(&run_adder::add_scattered<Cubic>);
    }

    // These two are of a vector of runs.
    class run_bins
    {
    public:
        HWY_INLINE run_bins(const run_adder& all, int r)
        {
            SAR_UNROLL
            for (int n = 0; n <= bin_degree; ++n)
                d_terms[n] = hn::Load(floats(), &all.d_bin[n][r]);
        }

        HWY_INLINE vector at(int step) const
        {
            const vector x = hn::Set(floats(), places[step]);
            vector sum = d_terms[bin_degree];
            SAR_UNROLL
            for (int n = bin_degree - 1; n >= 0; --n)
                sum = hn::MulAdd(sum, x, d_terms[n]);
            return sum;
        }

    private:
        std::array<vector, bin_degree + 1> d_terms;
    };

    // The quadratic part of the phase is stepped by rotations. The rest is so small that
    // it is its own sine.
    class run_phasors
    {
    public:
        HWY_INLINE run_phasors(const run_adder& all, int r)
        {
            const floats tag;
            SAR_UNROLL
            for (int n = 0; n < rotations; ++n)
                d_turns[n] = { hn::Load(tag, &all.d_rotation[n][0][r]),
                               hn::Load(tag, &all.d_rotation[n][1][r]) };
            d_cubic = hn::Load(tag, &all.d_cubic[r]);
        }

        //! For each step in order.
        HWY_INLINE values take(int step)
        {
            const values now = d_turns[0];
            SAR_UNROLL
            for (int n = 1; n < rotations; ++n)
                d_turns[n - 1] = times(d_turns[n - 1], d_turns[n]);
            if constexpr (Degree < 3)
                return now;
            const float x = places[step];
            const vector rest =
                hn::Mul(d_cubic, hn::Set(floats(), (x * x - cubic_slope) * x));
            return { hn::NegMulAdd(rest, now.y, now.x), hn::MulAdd(rest, now.x, now.y) };
        }

    private:
        std::array<values, rotations> d_turns;
        vector d_cubic;
    };

    // At each step, the bins in view are centred between a vector's outermost lanes. This
    // is done ahead, as each run would otherwise begin with a wait.
    void place_views(int width)
    {
        for (int r = 0; r < runs; r += lanes) {
            polynomial<bin_degree> between{};
            for (int n = 0; n <= bin_degree; ++n)
                between.c[n] = 0.5F * (d_bin[n][r] + d_bin[n][r + lanes - 1]);
            between.c[0] -= 0.5F * static_cast<float>(width - 1);
            views& placed = d_views[r / lanes];
#pragma omp simd
            for (int step = 0; step < steps; ++step) {
                const float first = (between(places[step]) + rounder) - rounder;
                placed.firsts[step] = static_cast<int>(first);
                placed.rounders[step] = rounder - first;
            }
        }
    }

    template <bool Cubic, int Width>
    void add_from_window(const complex* /*profile*/,
                         int r,
                         float* __restrict re,
                         float* __restrict im) const
    {
        const auto& [firsts, rounders] = d_views[r / lanes];
        const run_bins along(*this, r);
        run_phasors turns(*this, r);
#pragma GCC unroll 16
        for (int step = 0; step < steps; ++step) {
            const vector bin = along.at(step);
            const vector shift = hn::Set(floats(), rounders[step]);
            const vector rounded = hn::Add(bin, shift);
            const values value = d_window.template read<Cubic, Width>(
                firsts[step],
                hn::BitCast(ints(), rounded),
                hn::Sub(bin, hn::Sub(rounded, shift)));
            add_turned(value, turns.take(step), re + step * Side, im + step * Side);
        }
    }

    template <bool Cubic>
    void add_scattered(const complex* profile,
                       int r,
                       float* __restrict re,
                       float* __restrict im) const
    {
        const floats tag;
        const run_bins along(*this, r);
        run_phasors turns(*this, r);
        alignas(64) int bins[steps][lanes];
        alignas(64) float fractions[steps][lanes];
        const vector shift = hn::Set(tag, rounder);
        for (int step = 0; step < steps; ++step) {
            const vector bin = along.at(step);
            const vector rounded = hn::Add(bin, shift);
            hn::Store(hn::Sub(hn::BitCast(ints(), rounded), hn::BitCast(ints(), shift)),
                      ints(),
                      bins[step]);
            hn::Store(hn::Add(hn::Sub(bin, hn::Sub(rounded, shift)), hn::Set(tag, 0.5F)),
                      tag,
                      fractions[step]);
        }
#pragma GCC unroll 16
        for (int step = 0; step < steps; ++step)
            add_turned(read_scattered<Cubic>(
                           profile, bins[step], hn::Load(tag, fractions[step])),
                       turns.take(step),
                       re + step * Side,
                       im + step * Side);
    }

    static constexpr std::array<float, steps> places = [] {
        std::array<float, steps> from_middle{};
        for (int step = 0; step < steps; ++step)
            from_middle[step] = static_cast<float>(step - half);
        return from_middle;
    }();

    //! The bins that a vector of runs has in view at each step.
    struct views {
        int firsts[steps];
        float rounders[steps]; //!< Adding one leaves a bin's place in view
    };

    tile_sums<Side> d_sums;
    alignas(64) views d_views[runs / lanes]{};
    alignas(64) float d_bin[bin_degree + 1][runs]{};
    alignas(64) float d_rotation[rotations][2][runs]{};
    alignas(64) float d_cubic[runs]{};
    float d_u[runs]{};
    float d_v[runs]{};
    float d_square[runs]{};
    float d_dot_along[runs]{};
    float d_along_square = 0;
    const cpu_work& d_work;
    float d_across;
    float d_radius;
    window<max_reach> d_window;
};

} // namespace gr::sar::bp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

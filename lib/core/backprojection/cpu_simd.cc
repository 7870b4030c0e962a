// SPDX-License-Identifier: GPL-3.0-or-later

// The CPU's fast kernels. Highway compiles this file once for each instruction set.
//
// Each pulse takes two passes over a few lines of a tile. The first finds every pixel's
// bin and phase with the geometry that the CUDA kernels use, in loops that the compiler
// vectorises. The second, in Highway, reads the profile and adds.

#include "core/backprojection/cpu_kernels.h"
#include "core/backprojection/per_pixel.h"
#include "core/backprojection/run.h"

#include <algorithm>
#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backprojection/cpu_simd.cc"
#include <hwy/foreach_target.h>
// This order matters: foreach_target.h includes the rest of this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::sar::bp::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using floats = hn::CappedTag<float, 16>;
using vector = hn::Vec<floats>;

// Few enough pixels that the first pass's results stay in the nearest cache.
constexpr int batch = 256;

struct alignas(64) hits {
    int bin[batch];
    float fraction[batch];
    float turns[batch];

    void set(int i, reading at)
    {
        const float whole = std::floor(at.bin);
        bin[i] = static_cast<int>(whole);
        fraction[i] = at.bin - whole;
        turns[i] = at.phase * static_cast<float>(0.5 / pi);
    }
};

// Two neighbouring samples for each lane.
struct sample_pairs {
    vector low_re;
    vector low_im;
    vector high_re;
    vector high_im;
};

// Fills each 128-bit block with the two samples that its first lane wants.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const complex* profile, const int* bins)
{
    constexpr size_t lanes = hn::MaxLanes(Tag());
    if constexpr (lanes <= 4) {
        return hn::LoadU(tag, reinterpret_cast<const float*>(profile + *bins));
    } else {
#if HWY_TARGET != HWY_SCALAR
        const hn::Half<Tag> half;
        return hn::Combine(tag,
                           load_blocks(half, profile, bins + lanes / 2),
                           load_blocks(half, profile, bins));
#endif
    }
}

// Whole loads and a transpose, which beat gathers.
HWY_INLINE sample_pairs load_pairs(const complex* profile, const int* bins)
{
    const floats tag;
#if HWY_TARGET == HWY_SCALAR
    const complex* s = profile + *bins;
    return { hn::Set(tag, s[0].real()),
             hn::Set(tag, s[0].imag()),
             hn::Set(tag, s[1].real()),
             hn::Set(tag, s[1].imag()) };
#else
    const vector a = load_blocks(tag, profile, bins);
    const vector b = load_blocks(tag, profile, bins + 1);
    const vector c = load_blocks(tag, profile, bins + 2);
    const vector d = load_blocks(tag, profile, bins + 3);
    const vector low_ac = hn::InterleaveLower(tag, a, c);
    const vector low_bd = hn::InterleaveLower(tag, b, d);
    const vector high_ac = hn::InterleaveUpper(tag, a, c);
    const vector high_bd = hn::InterleaveUpper(tag, b, d);
    return { hn::InterleaveLower(tag, low_ac, low_bd),
             hn::InterleaveUpper(tag, low_ac, low_bd),
             hn::InterleaveLower(tag, high_ac, high_bd),
             hn::InterleaveUpper(tag, high_ac, high_bd) };
#endif
}

HWY_INLINE vector lerp(vector low, vector high, vector w)
{
    return hn::MulAdd(w, hn::Sub(high, low), low);
}

// Lagrange's cubic, as the line plus a blend of the two second differences.
HWY_INLINE vector lagrange(vector before, vector low, vector high, vector after, vector w)
{
    const floats tag;
    const vector two = hn::Set(tag, 2);
    const vector third = hn::Set(tag, 1.F / 3);
    const vector bend = lerp(hn::NegMulAdd(two, low, hn::Add(before, high)),
                             hn::NegMulAdd(two, high, hn::Add(low, after)),
                             hn::MulAdd(w, third, third));
    const vector share = hn::Mul(hn::Set(tag, 0.5F), hn::MulSub(w, w, w));
    return hn::MulAdd(share, bend, lerp(low, high, w));
}

template <size_t Terms>
HWY_INLINE vector horner(const std::array<float, Terms>& highest_first, vector x)
{
    vector sum = hn::Set(floats(), highest_first[0]);
    for (size_t n = 1; n < Terms; ++n)
        sum = hn::MulAdd(sum, x, hn::Set(floats(), highest_first[n]));
    return sum;
}

// Chebyshev fits of sin(2 pi x) / x and cos(2 pi x) in x^2, for x within half a turn. The
// largest error is 2e-6 with rounding.
constexpr std::array sine_terms{ -12.2688599F, 41.2037436F,  -76.5796879F,
                                 81.5961388F,  -41.3414194F, 6.28318279F };
constexpr std::array cosine_terms{ -21.0711056F, 58.7904921F,  -85.2716215F,
                                   64.9286574F,  -19.7389804F, 0.999999211F };

template <bool Cubic>
HWY_NOINLINE void
add_hits(const hits& found, const complex* profile, float* re_sum, float* im_sum)
{
    const floats tag;
    for (size_t i = 0; i < batch; i += hn::Lanes(tag)) {
        const vector w = hn::Load(tag, found.fraction + i);
        vector re;
        vector im;
        if constexpr (Cubic) {
            const sample_pairs a = load_pairs(profile - 1, found.bin + i);
            const sample_pairs b = load_pairs(profile + 1, found.bin + i);
            re = lagrange(a.low_re, a.high_re, b.low_re, b.high_re, w);
            im = lagrange(a.low_im, a.high_im, b.low_im, b.high_im, w);
        } else {
            const sample_pairs s = load_pairs(profile, found.bin + i);
            re = lerp(s.low_re, s.high_re, w);
            im = lerp(s.low_im, s.high_im, w);
        }
        const vector turns = hn::Load(tag, found.turns + i);
        const vector x = hn::Sub(turns, hn::Round(turns));
        const vector square = hn::Mul(x, x);
        const vector sin = hn::Mul(x, horner(sine_terms, square));
        const vector cos = horner(cosine_terms, square);
        hn::Store(hn::NegMulAdd(im, sin, hn::MulAdd(re, cos, hn::Load(tag, re_sum + i))),
                  tag,
                  re_sum + i);
        hn::Store(hn::MulAdd(im, cos, hn::MulAdd(re, sin, hn::Load(tag, im_sum + i))),
                  tag,
                  im_sum + i);
    }
}

// The first pass for a whole tile, whose pixels are numbered row by row.
template <int Side, int Degree>
class run_locator
{
public:
    run_locator(const cpu_work& /*work*/, const tile& own)
    {
        for (int r = 0; r < runs; ++r) {
            const int u = r % runs_a_line * length - Side / 2;
            const int v = r / runs_a_line - Side / 2;
            const auto middle = tile_offset::at(own, u + length / 2, v);
            d_u[r] = middle.u;
            d_v[r] = middle.v;
            d_square[r] = middle.square;
            d_dot_along[r] = middle.dot_along;
            d_along_square = middle.along_square;
        }
    }

    template <bool Bistatic>
    void begin(const tile_view& view)
    {
        const tile_view seen = view; // A copy cannot alias the arrays
        for (int r = 0; r < runs; ++r) {
            const auto along = run<Degree>::of(
                seen,
                { d_u[r], d_v[r], d_square[r], d_dot_along[r], d_along_square },
                Bistatic);
            SAR_UNROLL
            for (int n = 0; n <= Degree; ++n) {
                d_bin[n][r] = along.bin.c[n];
                d_phase[n][r] = along.phase.c[n];
            }
        }
    }

    template <bool Bistatic>
    void locate(const tile_view& /*view*/, int first, hits& found) const
    {
        for (int r = 0; r < batch / length; ++r) {
            run<Degree> along{};
            for (int n = 0; n <= Degree; ++n) {
                along.bin.c[n] = d_bin[n][first / length + r];
                along.phase.c[n] = d_phase[n][first / length + r];
            }
#pragma omp simd
            for (int i = 0; i < length; ++i) {
                const auto x = static_cast<float>(i - half);
                found.set(r * length + i, { along.bin(x), along.phase(x) });
            }
        }
    }

private:
    static constexpr int length = Side / runs_a_line;
    static constexpr int runs = Side * runs_a_line;
    static constexpr int half = length / 2;

    float d_u[runs]{};
    float d_v[runs]{};
    float d_square[runs]{};
    float d_dot_along[runs]{};
    float d_along_square = 0;
    float d_bin[Degree + 1][runs]{};
    float d_phase[Degree + 1][runs]{};
};

template <int Side>
class run_locator<Side, exact_degree>
{
public:
    run_locator(const cpu_work& work, const tile& own)
    {
        for (int i = 0; i < Side * Side; ++i) {
            const auto pixel =
                raised_pixel::at(work.scene, work.cut, own, u_of(i), v_of(i));
            d_whole[i] = pixel.whole;
            d_rest[i] = pixel.rest;
            d_square[i] = pixel.square;
        }
    }

    template <bool Bistatic>
    void begin(const tile_view& /*view*/)
    {
    }

    template <bool Bistatic>
    void locate(const tile_view& view, int first, hits& __restrict found) const
    {
        const tile_view seen = view;
        for (int n = 0; n < batch; ++n) {
            const int i = first + n;
            found.set(n,
                      read_exactly(seen,
                                   static_cast<float>(u_of(i)),
                                   static_cast<float>(v_of(i)),
                                   { d_whole[i], d_rest[i], d_square[i] },
                                   Bistatic));
        }
    }

private:
    static int u_of(int pixel) { return pixel % Side - Side / 2; }
    static int v_of(int pixel) { return pixel / Side - Side / 2; }

    float d_whole[Side * Side]{};
    float d_rest[Side * Side]{};
    float d_square[Side * Side]{};
};

// The first pass with no assumptions, in mixed precision.
class pixel_locator
{
public:
    using pulse = rounded_pulse<arithmetic<double, float>>;

    pixel_locator(const cpu_work& work, const tile& own)
    {
        const int side = work.cut.side;
        for (int i = 0; i < side * side; ++i) {
            const vec3 pixel =
                work.scene.position(own.top + i / side, own.left + i % side);
            d_x[i] = pixel.x;
            d_y[i] = pixel.y;
            d_z[i] = pixel.z;
        }
    }

    template <bool General>
    void locate(const pulse seen, int first, hits& __restrict found) const
    {
        for (int n = 0; n < batch; ++n) {
            const int i = first + n;
            const hit<float> at = seen.locate<General>({ d_x[i], d_y[i], d_z[i] });
            found.bin[n] = at.bin;
            found.fraction[n] = at.fraction;
            found.turns[n] = at.turns;
        }
    }

private:
    double d_x[largest_tile * largest_tile]{};
    double d_y[largest_tile * largest_tile]{};
    double d_z[largest_tile * largest_tile]{};
};

template <int Side, int Degree>
class tile_adder
{
public:
    tile_adder(const cpu_work& work, int tile_index)
        : d_work(work), d_tile(work.tile_at(tile_index))
    {
    }

    routed add_block()
    {
        routed count;
        for (const staged_pulse& pulse : d_work.block->pulses) {
            tile_view view{};
            const route taken = d_work.tiled ? examine(d_tile, d_work.cut, pulse, view)
                                             : route::per_pixel;
            const bool bistatic = pulse.tx != pulse.rx;
            if (taken == route::tiled) {
                bistatic ? add_tiled<true>(view) : add_tiled<false>(view);
                ++count.tiled;
            } else if (taken == route::per_pixel) {
                bistatic || pulse.cone.gates() ? add_per_pixel<true>(pulse)
                                               : add_per_pixel<false>(pulse);
                ++count.per_pixel;
            }
        }
        if (count.tiled + count.per_pixel > 0)
            add_to_image();
        return count;
    }

private:
    template <bool Bistatic>
    void add_tiled(const tile_view& view)
    {
        if (!d_runs)
            d_runs = std::make_unique<run_locator<Side, Degree>>(d_work, d_tile);
        d_runs->template begin<Bistatic>(view);
        for (int first = 0; first < pixels_in_use(); first += batch) {
            d_runs->template locate<Bistatic>(view, first, d_found);
            add_found(view.centre_sample, first);
        }
    }

    template <bool General>
    void add_per_pixel(const staged_pulse& pulse)
    {
        if (!d_pixels)
            d_pixels = std::make_unique<pixel_locator>(d_work, d_tile);
        for (int first = 0; first < pixels_in_use(); first += batch) {
            d_pixels->locate<General>(pixel_locator::pulse::from(pulse), first, d_found);
            add_found(pulse.offset, first);
        }
    }

    void add_found(int sample, int first)
    {
        (d_work.cubic ? add_hits<true> : add_hits<false>)(d_found,
                                                          d_work.profiles + sample,
                                                          d_re + first,
                                                          d_im + first);
    }

    int rows_in_use() const { return std::min(Side, d_work.scene.rows - d_tile.top); }
    int pixels_in_use() const { return rows_in_use() * Side; }

    void add_to_image() const
    {
        const int cols = std::min(Side, d_work.scene.cols - d_tile.left);
        for (int row = 0; row < rows_in_use(); ++row) {
            complex* out =
                d_work.image + d_work.scene.nearest_pixel(d_tile.top + row, d_tile.left);
            for (int col = 0; col < cols; ++col)
                out[col] += complex(d_re[row * Side + col], d_im[row * Side + col]);
        }
    }

    alignas(64) float d_re[Side * Side]{};
    alignas(64) float d_im[Side * Side]{};
    hits d_found{};
    const cpu_work& d_work;
    tile d_tile;
    // Made when first needed, so that a tile that no pulse reaches costs nothing.
    std::unique_ptr<run_locator<Side, Degree>> d_runs;
    std::unique_ptr<pixel_locator> d_pixels;
};

} // namespace

routed add_tile(const cpu_work& work, int tile_index)
{
    routed count;
    with_shape(work.cut, [&](auto side, auto degree) {
        if constexpr (degree() != shared_curve_degree)
            count = tile_adder<side(), degree()>(work, tile_index).add_block();
    });
    return count;
}

} // namespace gr::sar::bp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::sar::bp {

HWY_EXPORT(add_tile);

routed add_tile_simd(const cpu_work& work, int tile_index)
{
    return HWY_DYNAMIC_DISPATCH(add_tile)(work, tile_index);
}

} // namespace gr::sar::bp
#endif

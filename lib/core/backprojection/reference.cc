// SPDX-License-Identifier: GPL-3.0-or-later

// Backprojection as the formula has it, in double. The other back ends answer to this.

#include "core/backprojection/engines.h"
#include "core/backprojection/oversampler.h"
#include "core/backprojection/staged_pulse.h"
#include "core/illumination.h"

#include <algorithm>

namespace gr::sar::bp {
namespace {

using exact = std::complex<double>;

std::vector<exact> oversample(const complex* profile, int bins, const oversampler& filter)
{
    std::vector<exact> fine(static_cast<size_t>(bins - 1) * filter.factor + 1);
    for (int n = 0; n < static_cast<int>(fine.size()); ++n) {
        for (int i = 0; i < filter.taps; ++i) {
            const int k = n / filter.factor - filter.lead() + i;
            const double weight = filter.weights[n % filter.factor * filter.taps + i];
            if (k >= 0 && k < bins)
                fine[n] += weight * exact(profile[k]);
        }
    }
    return fine;
}

exact interpolate(const std::vector<exact>& s, double bin, interpolation kind)
{
    const auto k = static_cast<size_t>(bin);
    const double w = bin - static_cast<double>(k);
    if (kind == interpolation::linear)
        return (1 - w) * s[k] + w * s[k + 1];
    const exact before = k > 0 ? s[k - 1] : 0;
    const exact after = k + 2 < s.size() ? s[k + 2] : 0;
    return -w * (w - 1) * (w - 2) / 6 * before + (w + 1) * (w - 1) * (w - 2) / 2 * s[k] -
           (w + 1) * w * (w - 2) / 2 * s[k + 1] + (w + 1) * w * (w - 1) / 6 * after;
}

class reference_engine final : public accumulator
{
public:
    explicit reference_engine(const engine_context& context)
        : accumulator(context.queue, context.pixels.size()),
          d_grid(context.pixels),
          d_options(context.options),
          d_oversamplers(d_options),
          d_sum(d_grid.size())
    {
    }

    const complex* sum() override
    {
        if (d_rounded.empty())
            d_rounded = { d_sum.begin(), d_sum.end() };
        return d_rounded.data();
    }

    void assign(const complex* pixels) override
    {
        d_rounded.clear();
        for (size_t i = 0; i < d_sum.size(); ++i)
            d_sum[i] = pixels ? pixels[i] : 0;
    }

    void move_to(const grid& pixels) override { d_grid = pixels; }
    double tiled_share() override { return 0; }

    void illuminate(const grid& pixels,
                    const std::shared_ptr<const illumination>& light) override
    {
        d_light = light;
        d_lit.clear();
        for (int row = 0; light && row < pixels.rows(); ++row) {
            for (int col = 0; col < pixels.cols(); ++col) {
                const vec3 pixel = pixels.position(row, col);
                const interval dwell = light->dwell_at(pixel);
                d_lit.push_back({ dwell, light->gain_at(pixel, dwell) });
            }
        }
    }

    void stage(const pulse& p, const complex* profile, int bins) override
    {
        d_rounded.clear();
        const oversampler& filter = *d_oversamplers.for_pulse(p);
        const std::vector<exact> fine = oversample(profile, bins, filter);
        const beam cone(p, d_options.beamwidth);
        exact* sum = d_sum.data();
        for (int row = 0; row < d_grid.rows(); ++row) {
            for (int col = 0; col < d_grid.cols(); ++col, ++sum) {
                const vec3 pixel = d_grid.position(row, col);
                const double weight = p.weight * weight_at(sum - d_sum.data(), p.index);
                if (weight == 0 || !cone.lights(pixel - p.tx))
                    continue;
                const double range =
                    (length(p.tx - pixel) + length(p.rx - pixel)) / 2 - p.ref_range;
                const double bin =
                    (range - p.first) / p.step * filter.factor + swath_margin;
                if (bin >= 0 && bin < static_cast<double>(fine.size() - 1))
                    *sum += weight * interpolate(fine, bin, d_options.interpolation) *
                            std::polar(1.0, 4 * pi * p.carrier * range / speed_of_light);
            }
        }
    }

private:
    struct lit_pixel {
        interval dwell;
        double gain;
    };

    double weight_at(ptrdiff_t pixel, int64_t index) const
    {
        return d_light ? d_lit[pixel].gain * d_light->weight(index, d_lit[pixel].dwell)
                       : 1;
    }

    std::shared_ptr<const illumination> d_light;
    std::vector<lit_pixel> d_lit;
    grid d_grid;
    backprojection_options d_options;
    oversampler_cache d_oversamplers;
    std::vector<exact> d_sum;
    std::vector<complex> d_rounded; // Empty while it is out of date
};

} // namespace

std::unique_ptr<accumulator> make_reference(const engine_context& context)
{
    return std::make_unique<reference_engine>(context);
}

} // namespace gr::sar::bp

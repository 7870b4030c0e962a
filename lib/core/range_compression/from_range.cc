// SPDX-License-Identifier: GPL-3.0-or-later

// Range profiles keep their bins, and are transformed only to be windowed.

#include "core/range_compression/band.h"
#include "core/range_compression/batch_filter.h"
#include "core/range_compression/profile_maker.h"
#include "core/range_compression/table_cache.h"
#include "core/require.h"

namespace gr::sar {
namespace {

class plain_profiles final : public profile_maker
{
public:
    explicit plain_profiles(int bins) : d_bins(bins) {}

    int bins() const override { return d_bins; }
    pulse describe(pulse input) const override { return input; }

    sample_rows run(const std::vector<pulse>& /*inputs*/,
                    sample_rows samples,
                    int* /*faults*/) override
    {
        return samples;
    }

private:
    int d_bins;
};

class windowed_profiles final : public profile_maker
{
public:
    explicit windowed_profiles(const maker_context& context)
        : d_window(context.options),
          d_length(fast_length(context.samples + window_spread)),
          d_filter(context.queue,
                   { context.samples, 1, d_length, d_length, 0, context.samples },
                   context.rows),
          d_responses(context.queue)
    {
    }

    int bins() const override { return d_filter.shape().bins; }

    pulse describe(pulse input) const override
    {
        require(input.has_band(),
                "pulse {} has no bandwidth, which windowing a range profile needs; give "
                "one, or use the window 'none'",
                input.index);
        band::of_profile(input, d_length); // Which may refuse it too
        return input;
    }

    // Every pulse may have a band of its own.
    sample_rows
    run(const std::vector<pulse>& inputs, sample_rows samples, int* faults) override
    {
        d_responses.trim();
        std::vector<const sample*> responses;
        for (const pulse& p : inputs) {
            const band used = band::of_profile(p, d_length);
            responses.push_back(d_responses.find({ used.first, used.count }, [&] {
                return d_window.response(
                    used, d_length, 1 / static_cast<float>(d_length));
            }));
        }
        return d_filter.run(samples, responses, faults);
    }

private:
    band_window d_window;
    int d_length;
    batch_filter d_filter;
    table_cache<std::pair<int, int>, sample> d_responses;
};

} // namespace

maker_ptr from_range(const maker_context& context)
{
    if (context.options.window == window::none)
        return std::make_unique<plain_profiles>(context.samples);
    return std::make_unique<windowed_profiles>(context);
}

} // namespace gr::sar

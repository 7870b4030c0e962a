// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The jobs that a back end runs, and the geometry of each, which the CPU and GPU share.
//
// A row is a pulse as one patch of the image sees it: samples about the range of the
// patch's centre, turned by the phase there. It adds row(d) exp(j k d) to a pixel whose
// range is d more than the centre's.

#include "core/backprojection/staged_pulse.h"
#include "core/factorized/filters.h"

namespace gr::sar::bp::factorized {

//! The maximum rows that a group is reduced to, and the stride of its weights.
constexpr int max_kept_rows = 32;

//! Rows are whole multiples of this long, which suits every vector unit.
constexpr int row_quantum = 16;

//! What all of a block's rows share. Sample i of n is (i - n / 2) steps past the centre.
struct row_format {
    double step;
    double turns_per_metre;
};

SAR_PORTABLE double range_to(const staged_pulse& p, vec3 place)
{
    const vec3 out = place - p.tx;
    const vec3 back = place - p.rx;
    const double range = ::sqrt(dot(out, out));
    return p.rx == p.tx ? range : (range + ::sqrt(dot(back, back))) / 2;
}

//! Makes each pulse a row of the whole image, whatever its own carrier and spacing.
struct conversion {
    vec3 centre;
    row_format format;
    int bins;
    int staged_factor; //!< Of the oversampler that the pulses were staged for
    int staged_lead;
};

//! Where one pulse's row lies in its profile. Both are linear in the row's sample.
struct converted_row {
    double place;
    double place_step;
    double turns;
    double turns_step;
    int origin;   //!< Of the profile's bin 0 among the block's samples
    int last_bin; //!< The row is zero where a filter would reach outside the profile

    SAR_PORTABLE converted_row(const conversion& job, const staged_pulse& p)
    {
        const int half = job.bins / 2;
        const double first = -half * job.format.step;
        const double past_near = range_to(p, job.centre) + first - p.near_range;
        const double bins_per_metre = p.bins_per_metre / job.staged_factor;
        place = past_near * bins_per_metre;
        place_step = job.format.step * bins_per_metre;
        turns = wrap(p.near_turns + past_near * p.turns_per_metre -
                     first * job.format.turns_per_metre);
        turns_step = job.format.step * (p.turns_per_metre - job.format.turns_per_metre);
        origin = p.coarse_offset + job.staged_lead;
        last_bin = (p.bins - 1) / job.staged_factor;
    }

    SAR_PORTABLE bool can_read(double whole, const shifter& filter) const
    {
        return whole >= filter.lead() && whole + filter.lead() + 1 <= last_bin;
    }
};

//! Moves a group of a patch's rows to a patch inside it, and blends them into fewer.
struct reduction {
    vec3 from;
    vec3 to;
    int input; //!< Of the first row, in samples
    int inputs;
    int output;
    int outputs;
    int pulses;  //!< Where the input rows' pulses are in schedule::row_pulses
    int weights; //!< Where its weights are: max_kept_rows for each input row
    int kept;    //!< Where the output rows' pulses are. Each is an input, with a weight
                 //!< of 1.
};

//! What the reductions of one stage share.
struct stage_shape {
    row_format format;
    int input_bins;
    int output_bins;
};

//! Where a row lies in the one that it is moved from, and how far it turns.
struct row_offset {
    int start; //!< Of its first sample's first tap
    float fraction;
    double turns;

    SAR_PORTABLE static row_offset of(const reduction& job,
                                      const stage_shape& shape,
                                      const shifter& filter,
                                      const staged_pulse& p)
    {
        const double farther = range_to(p, job.to) - range_to(p, job.from);
        const int spare = (shape.input_bins - shape.output_bins) / 2;
        const double place = farther / shape.format.step + spare;
        const double whole = ::floor(place);
        return { int(whole) - filter.lead(),
                 float(place - whole),
                 wrap(farther * shape.format.turns_per_metre) };
    }
};

//! Some of what a leaf gives the kernels: its reduced rows, or pulses as they came.
struct stretch {
    static constexpr int max_pulses = 32;
    static constexpr int direct = -1;

    vec3 centre;
    int pulses; //!< Where they are in schedule::row_pulses
    int count;
    int input;  //!< Of the first row in samples, or `direct`
    int slot;   //!< Of its first staged pulse
    int output; //!< Of its first profile's padding
    int bins;   //!< The most that a profile has

    SAR_PORTABLE int stride() const { return bins + 2 * profile_padding; }
    SAR_PORTABLE int offset(int n) const
    {
        return output + n * stride() + profile_padding;
    }
};

//! Describes the members of stretches as the kernels and the oversamplers want them.
struct leaf_shape {
    row_format format;
    int bins;          //!< Of a row
    int staged_factor; //!< As in a conversion

    SAR_PORTABLE int fine_bins() const { return (bins - row_taps) * refinement + 1; }

    SAR_PORTABLE staged_pulse member(const stretch& part, int n, staged_pulse p) const
    {
        p.offset = part.offset(n);
        if (part.input == stretch::direct)
            return cut_down(part, p);
        const int first_bin = row_taps / 2 - 1 - bins / 2;
        const double first = first_bin * format.step;
        p.cone = {}; // Only pulses that light the whole leaf are reduced.
        p.near_range = range_to(p, part.centre) + first;
        p.near_turns = wrap(first * format.turns_per_metre);
        p.bins_per_metre = refinement / format.step;
        p.turns_per_metre = format.turns_per_metre;
        p.bins = fine_bins();
        p.coarse_offset = part.input + n * bins;
        return p;
    }

    //! Keeps the bins about the leaf, or those at the nearer end of the profile.
    SAR_PORTABLE staged_pulse cut_down(const stretch& part, staged_pulse p) const
    {
        const double middle =
            (range_to(p, part.centre) - p.near_range) * p.bins_per_metre;
        const double wanted = ::fmin(middle - 0.5 * part.bins, p.bins - part.bins);
        const int coarse = int(::ceil(::fmax(wanted, 0.0) / staged_factor));
        const int first = coarse * staged_factor;
        const double skipped = first / p.bins_per_metre;
        p.near_range += skipped;
        p.near_turns = wrap(p.near_turns + skipped * p.turns_per_metre);
        p.bins = p.bins - first < part.bins ? p.bins - first : part.bins;
        p.coarse_offset += coarse;
        return p;
    }
};

} // namespace gr::sar::bp::factorized

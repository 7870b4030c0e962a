// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// All that a kernel knows about an image's resampling, as plain data.

#include "core/complex_math.h"
#include "core/resampling/field_views.h"
#include <gnuradio/sar/addressing.h>
#include <gnuradio/sar/types.h>

namespace gr::sar::resampling {

constexpr int max_taps = 16;

//! Which pixels a position reads, along one axis of the input.
struct footprint {
    int taps;
    int length;
    address_mode address;
    double rounding; //!< Added to a position before it is rounded down
    double low;      //!< The bounds of that sum, where there is a value to be had
    double high;

    static footprint of(int taps, int length, address_mode address)
    {
        constexpr double farthest = 1e9; // so that every index fits an int
        const int margin = taps / 2;
        const bool fills = address == address_mode::fill;
        return { taps,
                 length,
                 address,
                 taps == 1 ? 0.5 : 0,
                 fills ? margin : std::nextafter(-farthest, 0),
                 fills ? length - margin : farthest };
    }

    //! The first tap is this far before the anchor.
    SAR_PORTABLE int lead() const { return (taps - 1) >> 1; }

    //! The pixel that the taps are counted from, as a double.
    SAR_PORTABLE double anchor(double position) const
    {
        return ::floor(position + rounding);
    }

    //! Whether there is a value to be had there. There is none at NaN.
    SAR_PORTABLE bool reads(double position) const
    {
        return position + rounding >= low && position + rounding < high;
    }

    //! Positions that have a value, and all their taps in the image.
    span inner_span() const { return { 0.5 * taps, length - 0.5 * taps - 1 }; }

    SAR_PORTABLE bool is_inside(int first) const
    {
        return first >= 0 && first <= length - taps;
    }
};

/*!
 * \brief Each tap's weight as a polynomial in the fraction f of a pixel, good to 90 dB or
 * more. That is faster than a table of such accuracy.
 *
 * A weight is that of linear interpolation, plus f (1 - f) times a polynomial in f - 1/2.
 * So whole offsets copy pixels exactly.
 */
struct weight_polynomials {
    static constexpr int terms = 7;

    float at_zero[max_taps];
    float slope[max_taps];
    float curve[terms][max_taps];

    SAR_PORTABLE float at(int tap, float fraction) const
    {
        float sum = curve[terms - 1][tap];
        SAR_UNROLL
        for (int term = terms - 2; term >= 0; --term)
            sum = sum * (fraction - 0.5F) + curve[term][tap];
        return at_zero[tap] + fraction * (slope[tap] + (1 - fraction) * sum);
    }
};

//! The carrier that backprojection leaves: the two-way range from the aperture's centre.
struct range_carrier {
    double turns_per_metre = 0;
    vec3 to_origin;
    vec3 row_step;
    vec3 col_step;

    SAR_PORTABLE double at(double y, double x) const
    {
        const vec3 sight = to_origin + y * row_step + x * col_step;
        return turns_per_metre * ::sqrt(dot(sight, sight));
    }
};

//! Positions (y, x) are in the input's pixels, and phases in turns.
struct scene {
    footprint az;
    footprint rg;
    span inner_rows; //!< Clear of the edges of both the image and the Doppler table
    span inner_cols;
    weight_polynomials az_weights;
    weight_polynomials rg_weights;
    int fraction_steps; //!< If not 0, fractions are truncated to so many: a power of 2
    parts<float> fill;

    const double* numbers; //!< The Doppler table's, then the carriers'
    double doppler;        //!< In turns per row, if the table has no nodes
    table_view doppler_table;
    const polynomial_view* carriers;
    int carrier_count;
    range_carrier own_carrier;

    //! Flattening adds flatten_input(x) - flatten_output * (the output's column).
    linear_map flatten_input;
    double flatten_output;

    SAR_PORTABLE bool has_doppler_table() const { return doppler_table.rows.nodes > 0; }

    SAR_PORTABLE bool has_carrier() const
    {
        return carrier_count > 0 || own_carrier.turns_per_metre != 0;
    }

    //! Whether it has no carrier, and uses positions with no rounding of its own.
    bool is_plain() const { return !has_carrier() && fraction_steps == 0 && az.taps > 1; }

    SAR_PORTABLE bool is_inner(double y, double x) const
    {
        // On a GPU, testing both costs less than skipping the second.
        const bool in_rows = inner_rows.holds(y);
        const bool in_cols = inner_cols.holds(x);
        return in_rows && in_cols;
    }

    SAR_PORTABLE bool has_value_at(double y, double x) const
    {
        return az.reads(y) && rg.reads(x) && doppler_table.covers(y, x);
    }

    template <bool Inner = false>
    SAR_PORTABLE double doppler_at(double y, double x) const
    {
        return has_doppler_table() ? doppler_table.at<Inner>(numbers, y, x) : doppler;
    }

    SAR_PORTABLE double carrier_at(double y, double x) const
    {
        double turns = own_carrier.turns_per_metre != 0 ? own_carrier.at(y, x) : 0;
        for (int i = 0; i < carrier_count; ++i)
            turns += carriers[i].at(numbers, y, x);
        return turns;
    }

    SAR_PORTABLE double flattening_at(double x, int output_col) const
    {
        return flatten_input(x) - flatten_output * output_col;
    }
};

//! Some rows of the input.
struct rows_view {
    parts<float>* pixels;
    row_range rows;
    int pitch; //!< Pixels from one row to the next

    SAR_PORTABLE parts<float>* row(int index) const
    {
        return pixels + static_cast<ptrdiff_t>(index - rows.first) * pitch;
    }
};

//! Some rows of the output, and the position that each of their pixels reads.
struct strip_view {
    double* y;
    double* x;
    parts<float>* out;
    int rows;
    int cols;
};

} // namespace gr::sar::resampling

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

    //! The first tap is this far before the anchor.
    SAR_PORTABLE int lead() const { return (taps - 1) / 2; }

    //! The pixel that the taps are counted from, as a double.
    SAR_PORTABLE double anchor(double position) const
    {
        return ::floor(taps == 1 ? position + 0.5 : position);
    }

    //! Whether there is a value to be had there. There is none at NaN.
    SAR_PORTABLE bool reads(double position) const
    {
        constexpr double farthest = 1e9; // so that every index fits an int
        const double shifted = taps == 1 ? position + 0.5 : position;
        const int margin = taps / 2;
        if (address == address_mode::fill)
            return shifted >= margin && shifted < length - margin;
        return shifted > -farthest && shifted < farthest;
    }

    SAR_PORTABLE bool is_inside(int first) const
    {
        return first >= 0 && first <= length - taps;
    }
};

//! Each tap's weight as a polynomial in the fraction of a pixel, good to 90 dB or more.
//! That is faster than a table of such accuracy, and whole offsets copy pixels exactly.
struct weight_polynomials {
    static constexpr int terms = 8;

    float at_zero[max_taps];
    float rise[terms][max_taps]; //!< (weight - at_zero) / fraction, about one half

    SAR_PORTABLE float at(int tap, float fraction) const
    {
        float sum = rise[terms - 1][tap];
        SAR_UNROLL
        for (int term = terms - 2; term >= 0; --term)
            sum = sum * (fraction - 0.5F) + rise[term][tap];
        return at_zero[tap] + fraction * sum;
    }
};

//! The carrier that backprojection leaves: the two-way range from the aperture's centre.
struct range_carrier {
    double turns_a_metre = 0;
    vec3 to_origin;
    vec3 row_step;
    vec3 col_step;

    SAR_PORTABLE double at(double y, double x) const
    {
        const vec3 sight = to_origin + y * row_step + x * col_step;
        return turns_a_metre * ::sqrt(dot(sight, sight));
    }
};

//! Positions (y, x) are in the input's pixels, and phases in turns.
struct scene {
    footprint az;
    footprint rg;
    weight_polynomials az_weights;
    weight_polynomials rg_weights;
    int fraction_steps; //!< If not 0, fractions are truncated to so many: a power of 2
    parts<float> fill;

    const double* numbers; //!< The Doppler table's, then the carriers'
    double doppler;        //!< In turns a row, if the table has no nodes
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
        return carrier_count > 0 || own_carrier.turns_a_metre != 0;
    }

    SAR_PORTABLE bool has_value_at(double y, double x) const
    {
        return az.reads(y) && rg.reads(x) &&
               (!has_doppler_table() || doppler_table.covers(y, x));
    }

    SAR_PORTABLE double doppler_at(double y, double x) const
    {
        return has_doppler_table() ? doppler_table.at(numbers, y, x) : doppler;
    }

    SAR_PORTABLE double carrier_at(double y, double x) const
    {
        double turns = own_carrier.turns_a_metre != 0 ? own_carrier.at(y, x) : 0;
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
    int first_row;
    int pitch; //!< Pixels from one row to the next

    SAR_PORTABLE parts<float>* row(int index) const
    {
        return pixels + static_cast<ptrdiff_t>(index - first_row) * pitch;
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

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/checks.h"
#include "core/require.h"
#include <gnuradio/sar/resampling.h>

#include <algorithm>

namespace gr::sar {
namespace {

template <class Numbers>
bool all_finite(const Numbers& numbers)
{
    return std::all_of(
        numbers.begin(), numbers.end(), [](double each) { return std::isfinite(each); });
}

bool is_rectangle(const std::vector<double>& values, int cols)
{
    return cols >= 1 && !values.empty() && values.size() % cols == 0;
}

bool are_units(const std::array<double, 2>& pair)
{
    return std::isnormal(pair[0]) && std::isnormal(pair[1]);
}

struct offsets_check {
    // NaN marks single pixels that have no offset. For a whole image it is a mistake.
    void operator()(double constant) const
    {
        require(std::isfinite(constant), "an offset of {} is not finite", constant);
    }
    void operator()(const polynomial2d& field) const { validate(field); }
    void operator()(const table2d& field) const { validate(field); }

    template <class Value>
    void operator()(const shared_raster<Value>& field) const
    {
        require((field.values || field.read) && field.rows > 0 && field.cols > 0,
                "a raster of offsets is empty");
    }
};

void validate_kernel(const resampling_options& options)
{
    const bool has_taps = options.kernel != resampling_kernel::linear &&
                          options.kernel != resampling_kernel::nearest;
    require(!has_taps || (options.taps >= 4 && options.taps % 2 == 0 &&
                          options.taps <= resampling_options::max_taps),
            "taps must be even and from 4 to {}, not {}",
            resampling_options::max_taps,
            options.taps);
    for (const double share : options.bandwidth)
        require(share > 0 && share <= 1,
                "bandwidth is the band's share of the sample rate, "
                "above 0 and at most 1, not {}",
                share);
}

void validate_phases(const resampling_options& options)
{
    validate(options.axes);
    const auto* table = std::get_if<table2d>(&options.doppler);
    if (table) {
        validate(*table);
        require(all_finite(table->values), "the Doppler table's values must be finite");
    } else {
        require(std::isfinite(std::get<double>(options.doppler)),
                "doppler must be finite");
    }
    for (const double hertz :
         table ? table->values : std::vector{ std::get<double>(options.doppler) })
        require(std::abs(hertz) <= 1e6 * options.axes.prf,
                "the Doppler, {:g} Hz, is over the limit of a million times the prf, "
                "{:g} Hz; check both",
                hertz,
                options.axes.prf);
    size_t coefficients = 0;
    for (const polynomial2d& carrier : options.carriers) {
        validate(carrier);
        coefficients += carrier.coefficients.size();
    }
    require(coefficients <= polynomial2d::max_coefficients,
            "the carriers have {} coefficients in all, over the limit of {}; add them up",
            coefficients,
            polynomial2d::max_coefficients);
    if (options.flatten_to) {
        validate(*options.flatten_to);
        require(options.axes.wavelength > 0 && options.flatten_to->wavelength > 0,
                "flattening needs the wavelength of both the input and flatten_to");
    }
}

} // namespace

void validate(const polynomial2d& polynomial)
{
    require(is_rectangle(polynomial.coefficients, polynomial.cols) &&
                all_finite(polynomial.coefficients),
            "a polynomial needs whole rows of finite coefficients");
    require(polynomial.coefficients.size() <= polynomial2d::max_coefficients,
            "a polynomial has {} coefficients, over the limit of {}; if they are values "
            "on a grid, give them as a table",
            polynomial.coefficients.size(),
            polynomial2d::max_coefficients);
    require(all_finite(polynomial.center) && are_units(polynomial.scale),
            "a polynomial's centre and scale must be finite, and its scale not 0");
}

void validate(const table2d& table)
{
    require(is_rectangle(table.values, table.cols), "a table needs whole rows of values");
    require(all_finite(table.first) && are_units(table.step),
            "a table's first and step must be finite, and its step not 0");
}

void validate(const radar_grid& axes)
{
    require(std::isfinite(axes.first_time) && std::isfinite(axes.first_range),
            "first_time and first_range must be finite");
    require_positive("prf", axes.prf);
    require(std::isnormal(axes.range_spacing),
            "range_spacing must be finite and not 0, not {}",
            axes.range_spacing);
    require(std::isfinite(axes.wavelength) && axes.wavelength >= 0,
            "wavelength must be positive, not {}",
            axes.wavelength);
    require(axes.wavelength == 0 || axes.wavelength >= 1e-9,
            "wavelength must be 1e-9 m or more, not {}",
            axes.wavelength);
}

void validate(const resampling_options& options)
{
    std::visit(offsets_check(), options.az_offsets);
    std::visit(offsets_check(), options.rg_offsets);
    if (const auto* axes = std::get_if<radar_grid>(&options.onto))
        validate(*axes);
    validate_kernel(options);
    validate_phases(options);
    validate_strip_rows(options.strip_rows);
    require(options.look_back >= 0, "look_back must not be negative");
    validate_threads(options.threads);
}

} // namespace gr::sar

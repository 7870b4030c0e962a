// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include <gnuradio/sar/interferometry.h>

#include <algorithm>
#include <utility>

namespace gr::sar {
namespace {

grid multilooked(const grid& pixels, int row_looks, int col_looks)
{
    const int rows = pixels.rows() / row_looks;
    const int cols = pixels.cols() / col_looks;
    require(rows > 0 && cols > 0,
            "{} by {} looks do not fit in an image of {} rows and {} columns; use fewer",
            row_looks,
            col_looks,
            pixels.rows(),
            pixels.cols());
    return { pixels.origin() + 0.5 * (row_looks - 1) * pixels.row_step() +
                 0.5 * (col_looks - 1) * pixels.col_step(),
             row_looks * pixels.row_step(),
             col_looks * pixels.col_step(),
             rows,
             cols };
}

} // namespace

void validate(const interferogram_options& options)
{
    const auto& [looks, product] = options;
    require(looks[0] > 0 && looks[1] > 0,
            "looks must be at least 1, not {} by {}",
            looks[0],
            looks[1]);
    require(product != pair_product::coherence || looks[0] > 1 || looks[1] > 1,
            "the coherence of one look is always 1; use more looks, such as 5 by 5");
}

interferogram_former::interferogram_former(const image_info& reference,
                                           const image_info& secondary,
                                           const interferogram_options& options)
    : d_options(options),
      d_info(reference),
      d_input_rows(reference.grid.rows()),
      d_input_cols(reference.grid.cols())
{
    validate(options);
    require(reference.grid.rows() == secondary.grid.rows() &&
                reference.grid.cols() == secondary.grid.cols(),
            "the reference has {} rows and {} columns, but the secondary has {} and {}; "
            "coregister or resample it first",
            reference.grid.rows(),
            reference.grid.cols(),
            secondary.grid.rows(),
            secondary.grid.cols());
    d_info.grid = multilooked(reference.grid, options.looks[0], options.looks[1]);
    d_info.carrier = 0; // The two images' carriers cancel.
    d_info.calibration.reset();
    d_info.complete = reference.complete && secondary.complete;
    d_sums.resize(d_info.grid.cols());
}

void interferogram_former::add(const complex* reference,
                               const complex* secondary,
                               size_t count,
                               std::vector<complex>& rows)
{
    for (size_t used = 0; used < count;) {
        const size_t run = std::min(count - used, d_input_cols - d_col);
        add_to_row(reference + used, secondary + used, run);
        used += run;
        d_col = (d_col + run) % d_input_cols;
        if (d_col == 0 && ++d_row % d_options.looks[0] == 0)
            for (window_sums& sums : d_sums)
                rows.push_back(result_of(std::exchange(sums, {})));
    }
}

// Pixels are added one by one, so that rounding does not depend on where a run ends.
void interferogram_former::add_to_row(const complex* reference,
                                      const complex* secondary,
                                      size_t count)
{
    const size_t looks = d_options.looks[1];
    size_t i = 0;
    for (size_t window = d_col / looks; i < count && window < d_sums.size(); ++window) {
        window_sums sums = d_sums[window];
        for (const size_t end = std::min(count, (window + 1) * looks - d_col); i < end;
             ++i) {
            const std::complex<double> r = reference[i];
            const std::complex<double> s = secondary[i];
            if (!std::isfinite(std::norm(r) + std::norm(s)) || r == 0.0 || s == 0.0)
                continue;
            sums.product += r * std::conj(s);
            sums.reference_power += std::norm(r);
            sums.secondary_power += std::norm(s);
        }
        d_sums[window] = sums;
    }
}

complex interferogram_former::result_of(const window_sums& sums) const
{
    const double scale =
        d_options.product == pair_product::coherence
            ? std::sqrt(sums.reference_power * sums.secondary_power)
            : static_cast<double>(d_options.looks[0]) * d_options.looks[1];
    return scale > 0 ? complex(sums.product * (1 / scale)) : complex();
}

} // namespace gr::sar

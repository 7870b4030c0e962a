// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/resampling/weights.h"

#include <vector>

namespace gr::sar::resampling {

//! Views of fields whose coordinates are \p down of the row and \p across of the column.
polynomial_view
view_of(const polynomial2d& field, linear_map down = {}, linear_map across = {});
table_view view_of(const table2d& field, linear_map down = {}, linear_map across = {});

//! Makes an image's scene from the options, and owns what it points to.
class plan
{
public:
    plan(const image_info& input, const resampling_options& options);
    plan(const plan&) = delete;
    plan& operator=(const plan&) = delete;

    const resampling::scene& scene() const { return d_scene; }
    const kernel_weights& az_kernel() const { return d_az_kernel; }
    const kernel_weights& rg_kernel() const { return d_rg_kernel; }
    const std::vector<double>& numbers() const { return d_numbers; }

private:
    void add_doppler_and_carriers(const resampling_options& options);

    kernel_weights d_az_kernel;
    kernel_weights d_rg_kernel;
    std::vector<double> d_numbers;
    std::vector<polynomial_view> d_carriers;
    resampling::scene d_scene{};
};

} // namespace gr::sar::resampling

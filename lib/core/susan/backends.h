// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/susan/recipe.h"

namespace gr::sar::susan {

//! What a back end does: susan_engine::filter(), adding any corners in any order.
class strip_filter
{
public:
    virtual ~strip_filter() = default;
    virtual void filter(const recipe& how,
                        const susan_strip& strip,
                        const float* in,
                        float* out,
                        std::vector<corner>& corners) = 0;
};

std::unique_ptr<strip_filter> make_reference_filter();
std::unique_ptr<strip_filter> make_cpu_filter(int threads);
std::unique_ptr<strip_filter> make_cuda_filter(int threads);

} // namespace gr::sar::susan

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/gpu/runtime.h"
#include "core/resampling/plan.h"

namespace gr::sar::resampling {

//! A plan's scene, pointing to copies on the device.
class cuda_scene
{
public:
    void assign(const plan& planned, const gpu::stream& stream)
    {
        d_scene = planned.scene();
        d_scene.numbers =
            stream.upload(d_numbers, d_scene.numbers, planned.numbers().size());
        d_scene.carriers =
            stream.upload(d_carriers, d_scene.carriers, d_scene.carrier_count);
    }

    const scene& get() const { return d_scene; }

private:
    scene d_scene{};
    gpu::buffer<double> d_numbers;
    gpu::buffer<polynomial_view> d_carriers;
};

} // namespace gr::sar::resampling

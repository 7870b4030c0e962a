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
            upload(d_scene.numbers, planned.numbers().size(), d_numbers, stream);
        d_scene.carriers =
            upload(d_scene.carriers, d_scene.carrier_count, d_carriers, stream);
    }

    const scene& get() const { return d_scene; }

private:
    template <class T>
    static const T*
    upload(const T* values, size_t count, gpu::buffer<T>& to, const gpu::stream& stream)
    {
        to.reserve(count);
        if (count > 0)
            stream.copy(to.data(), values, count);
        return to.data();
    }

    scene d_scene{};
    gpu::buffer<double> d_numbers;
    gpu::buffer<polynomial_view> d_carriers;
};

} // namespace gr::sar::resampling

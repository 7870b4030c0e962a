// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Runs the steps of lanes.h on the GPU. A .cu file names its own with SAR_COMPILE_STEP.

#include "core/gpu/cuda_queue.h"

#include <cub/block/block_reduce.cuh>

namespace gr::sar::gpu {

struct device_lanes {
    static constexpr int count = 512;

    template <class Use>
    __device__ void each(int first, int end, Use use) const
    {
        for (int i = first + threadIdx.x; i < end; i += count)
            use(i);
    }

    template <class Term>
    __device__ auto sum(int first, int end, Term term) const
    {
        using value = decltype(term(0));
        return reduce(first, end, value(0), term, [](value a, value b) { return a + b; });
    }

    template <class Value, class Term>
    __device__ Value minimum(int first, int end, Value none, Term term) const
    {
        return reduce(
            first, end, none, term, [](Value a, Value b) { return b < a ? b : a; });
    }

    __device__ bool is_first() const { return threadIdx.x == 0; }

private:
    template <class Value, class Term, class Combine>
    __device__ Value
    reduce(int first, int end, Value own, Term term, Combine combine) const
    {
        using block_reduce = cub::BlockReduce<Value, count>;
        __shared__ typename block_reduce::TempStorage storage;
        __shared__ Value result;
        each(first, end, [&](int i) { own = combine(own, term(i)); });
        __syncthreads(); // An earlier call may still be reading these.
        own = block_reduce(storage).Reduce(own, combine);
        if (is_first())
            result = own;
        __syncthreads();
        return result;
    }
};

template <class Step>
__global__ void __launch_bounds__(device_lanes::count) run_step(const Step step)
{
    step(blockIdx.x, device_lanes());
}

template <class Step>
void launch_step(const work_queue& queue, int rows, const Step& step)
{
    if (rows == 0)
        return;
    run_step<<<rows, device_lanes::count, 0, stream_of(queue).get()>>>(step);
    check(cudaGetLastError(), "launching a kernel");
}

} // namespace gr::sar::gpu

#define SAR_COMPILE_STEP(Step)                                                           \
    template void gr::sar::gpu::launch_step(const work_queue&, int, const gr::sar::Step&)

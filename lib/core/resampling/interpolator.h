// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/resampling/plan.h"
#include "core/work_queue.h"

#include <memory>

namespace gr::sar::resampling {

//! A back end. It keeps input rows in its own memory, and makes strips from them.
class interpolator
{
public:
    virtual ~interpolator() = default;

    //! Starts an image. The plan lasts until the next.
    virtual void begin(const plan& planned) = 0;

    //! As row_window::hold(). add() then gives it the pixels of these rows that it lacks.
    virtual void hold(row_range rows) = 0;
    virtual void add(const complex* pixels, size_t count) = 0;

    //! Queues every pixel of the strip, which is in the queue's memory.
    virtual void resample(const strip_view& strip) = 0;
};

std::unique_ptr<interpolator> make_reference();
std::unique_ptr<interpolator> make_cpu(int threads);
std::unique_ptr<interpolator> make_cuda(work_queue& queue);

} // namespace gr::sar::resampling

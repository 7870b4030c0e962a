// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/work_queue.h"

#include <gnuradio/sar/backprojection.h>

namespace gr::sar {

class illumination;

//! A backprojection_engine whose profiles and sum can stay in a queue's memory.
class accumulator : public backprojection_engine
{
public:
    //! The back end and device are the queue's.
    static std::unique_ptr<accumulator> make(const grid& pixels,
                                             backprojection_options options,
                                             const std::shared_ptr<work_queue>& queue,
                                             const warning_handler& warn);

    //! add(), for a profile that has been checked. It must last until gather().
    virtual void stage(const pulse& described, const complex* profile, int bins) = 0;
    //! Queues the copy of what it needs of those profiles.
    virtual void gather() {}
    //! Starts on every pulse so far, without waiting for a full block.
    virtual void flush() {}

    //! Weights the pulses that follow as \p light has it at \p pixels, which must be
    //! where the engine's are. Null ends that.
    virtual void illuminate(const grid& pixels,
                            const std::shared_ptr<const illumination>& light) = 0;

    //! Lets the method `automatic` choose now, by some profiles that are to come. With
    //! none it will choose by the next that do.
    virtual void plan_for(const std::vector<pulse>& /*profiles*/, int /*bins*/) {}
    //! The method so far, never `automatic`.
    virtual sar::method method() const { return method::direct; }

    //! The sum of every pulse so far, for steps and copies that are queued next. They
    //! must be waited for before it changes.
    virtual const complex* sum() = 0;
    //! Hands the sum over, leaving zeros, if it is in host memory.
    virtual std::vector<complex> release_sum() { return {}; }

    //! Of the sum.
    double energy();

    void read(size_t first, size_t count, complex* out) final;
    sar::backend backend() const final { return d_queue->backend(); }

protected:
    accumulator(std::shared_ptr<work_queue> queue, size_t pixels)
        : d_queue(std::move(queue)), d_pixels(pixels)
    {
    }

    work_queue& queue() const { return *d_queue; }
    size_t pixel_count() const { return d_pixels; }

private:
    void accumulate(const pulse& described, const complex* profile, int bins) final;

    std::shared_ptr<work_queue> d_queue;
    size_t d_pixels;
    work_array<complex> d_uploaded;
    work_array<double> d_energies;
};

} // namespace gr::sar

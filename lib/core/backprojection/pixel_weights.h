// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/lit_cells.h"
#include "core/backprojection/reweight_step.h"
#include "core/illumination.h"
#include "core/work_queue.h"

namespace gr::sar::bp {

/*!
 * \brief Gives each pixel its own window and gain, with kernels that know of neither.
 *
 * The aperture is cut into short parts, over which a pixel's weight is its window's mean.
 * While a part is added, each pixel of the sum is held divided by that weight. The parts
 * depend only on the collection, so both methods and a resumed run give one image.
 */
class pixel_weights
{
public:
    //! A run of pulse indices.
    struct part {
        int64_t first;
        int64_t end;
    };

    pixel_weights(const grid& pixels,
                  std::shared_ptr<const illumination> light,
                  work_queue& queue);

    //! What is left to multiply a pulse by. It is 0 if the pulse lights no pixel.
    double pulse_weight(int64_t index) const;

    //! Whether the sum is ready for this pulse. If not, enter() makes it so.
    bool is_ready_for(int64_t index) const;
    //! The tiles that the pulse may then be added to. Null means all.
    const std::shared_ptr<const lit_cells>& lit() const { return d_lit; }

    //! The sum is in the queue's memory, and holds every pulse so far.
    void enter(int64_t index, complex* sum) { move_to(part_of(index), sum); }
    //! Makes the sum a true one again.
    void leave(complex* sum) { move_to({}, sum); }
    //! The sum has been replaced.
    void forget() { d_part.reset(); }

    //! The part in the middle of the image's dwells, and what a part lights.
    part typical() const;
    std::shared_ptr<const lit_cells> lit_by(part pulses) const;

private:
    void survey(const grid& pixels);
    part part_of(int64_t index) const;
    void move_to(std::optional<part> next, complex* sum);

    std::shared_ptr<const illumination> d_light;
    work_queue& d_queue;
    reweight_step d_step{};
    std::vector<interval> d_cell_spans; //!< From each cell's first start to its last end
    interval d_span{};                  //!< The same of the whole image
    std::optional<interval> d_shared;   //!< The dwell, if it is the same everywhere

    std::optional<part> d_part;
    std::shared_ptr<const lit_cells> d_lit;
    work_array<reweight_step::knot> d_knots;
    work_array<reweight_step::cell> d_cells;
    work_array<int> d_integral;
};

} // namespace gr::sar::bp

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/accumulator.h"
#include "core/focus/aperture.h"

namespace gr::sar::focusing {

struct bright_pixel {
    size_t number; //!< Row-major, in the survey's image
    vec3 position;
    double power;
};

//! The scene is cut into strips across range. An estimate from every other one is tried
//! on those between, because sharpening can invent points in speckle.
enum class strips { all, fitted, held_out };

/*!
 * \brief The image of an aperture, which stays in the queue's memory, and its measures.
 *
 * It skips those of the grid's pixels that are finer than the aperture resolves.
 */
class survey
{
public:
    //! In speckle, one pixel in 500 million is so many times the mean.
    static constexpr double point_prominence = 20;

    survey(grid pixels,
           backprojection_options options,
           std::shared_ptr<work_queue> queue,
           std::function<void()> on_progress);

    //! Starts on an aperture with other pulses, and forms it.
    void begin(const aperture& pulses);
    //! Forms it again, after its waiting pulses have got other corrections.
    void form(const aperture& pulses);

    //! The sum of |pixel|^4 over the squared sum of |pixel|^2, or 0 for an empty image.
    double sharpness(strips which = strips::all) const;
    //! The brightest first, in these two.
    std::vector<bright_pixel> brightest(size_t count, strips which);
    //! The brightest pixels of the brightest tiles.
    std::vector<bright_pixel> peaks(size_t count) const;
    bright_pixel peak() const;
    //! A peak's power over the mean about it.
    double prominence(const bright_pixel& peak) const;

    //! The image of the settled pulses, or null if there are none.
    const sample* settled_image() const { return d_settled; }

    vec3 center() const { return d_center; }
    //! Unit vectors in the grid's plane at a point: towards the radar, and across that.
    std::array<vec3, 2> axes(vec3 look) const;
    //! The widest angle, in radians, between the centre and a corner from \p antenna.
    double half_angle(vec3 antenna) const;

private:
    void choose_pixels(const aperture& pulses);
    void choose_strips(const aperture& pulses);
    const complex* add(const aperture& pulses, int first, int end);
    std::vector<int> brightest_tiles(size_t count, strips which) const;
    bool is_in(int tile, strips which) const;
    bright_pixel pixel(int tile, int within, double power) const;
    bright_pixel peak_of(int tile) const;

    grid d_grid;
    backprojection_options d_options;
    std::shared_ptr<work_queue> d_queue;
    std::function<void()> d_on_progress;
    vec3 d_center;
    std::array<vec3, 2> d_steps; // To the next row and the next column, there

    std::array<int, 2> d_strides{};
    grid d_pixels;
    tiling d_tiles{};
    std::unique_ptr<accumulator> d_sum;
    const sample* d_image = nullptr;
    const sample* d_settled = nullptr;
    std::vector<tile_summary> d_summaries;
    std::vector<strips> d_strips; // By tile; `all` for one that is in neither kind

    work_array<complex> d_settled_memory;
    work_array<tile_summary> d_queued_summaries;
    work_array<int> d_chosen;
    work_array<float> d_powers;
};

} // namespace gr::sar::focusing

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/setters.h>
#include <gnuradio/sar/stream_block.h>
#include <gnuradio/sar/susan.h>

#include <filesystem>

namespace gr::sar {

/*!
 * \brief Despeckles or smooths images, or finds their edges or corners.
 *
 * It takes complex or float images and gives float images with the same `sar_image` tags.
 * It holds only a strip of rows, so an image may be of any height. sar::susan_engine says
 * what is done to the pixels.
 *
 * In mode `corners` each image's list leaves on the message port `corners`, as a
 * dictionary of `frame` and the vectors `row`, `col` (s32), `score` (f32), and `x`, `y`,
 * `z` (f64, in metres). The tag carries no height map or points, so a coordinate that
 * would need them is NaN.
 */
class SAR_API susan_filter : public stream_block, public setters<susan_options>
{
public:
    using sptr = std::shared_ptr<susan_filter>;

    //! \p corner_file, if named, gets the same lists as CSV. It grows by whole images.
    static sptr make(item_type type = item_type::complex64,
                     const susan_options& options = {},
                     const std::filesystem::path& corner_file = {});

    //! These apply from the next image. An empty one goes back to its default.
    virtual void set_threshold(std::optional<double> threshold)
    {
        set(&susan_options::threshold, threshold);
    }
    virtual void set_geometric_threshold(std::optional<double> threshold)
    {
        set(&susan_options::geometric_threshold, threshold);
    }
    void set_radius(int pixels) { set(&susan_options::radius, pixels); }
    void set_sigma(std::optional<double> pixels) { set(&susan_options::sigma, pixels); }
    void set_point_ratio(double ratio) { set(&susan_options::point_ratio, ratio); }
    void set_edge(int pixels) { set(&susan_options::edge, pixels); }
    void set_max_corners(std::optional<int64_t> count)
    {
        set(&susan_options::max_corners, count);
    }

    //! The options for the next image, with the defaults and the back end filled in.
    virtual susan_options options() const = 0;

    //! How many rows it has given, and how many corners, over all images.
    virtual int64_t rows_done() const = 0;
    virtual int64_t corners_found() const = 0;
};

} // namespace gr::sar

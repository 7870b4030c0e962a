// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/resampling.h>
#include <gnuradio/sar/setters.h>
#include <gnuradio/sar/stream_block.h>

namespace gr::sar {

/*!
 * \brief Resamples each complex image that passes, as sar::resampling_options describes.
 *
 * It works in strips, and holds only the input rows that the offsets still reach. The
 * output's `sar_image` tag is the input's with the output's grid.
 *
 * With \p offset_streams it has two more inputs, of float images: azimuth and range
 * offsets, which are added to the options' own. They bring one image each for every
 * complex one, and give the output its shape.
 */
class SAR_API slc_resampler : public stream_block, public setters<resampling_options>
{
public:
    using sptr = std::shared_ptr<slc_resampler>;

    static sptr make(const resampling_options& options = {}, bool offset_streams = false);

    //! These apply from the next image. The back end and the device stay as they are.
    void set_options(const resampling_options& options)
    {
        change([&](resampling_options& all) { all = options; });
    }
    void set_az_offsets(offset_field rows)
    {
        set(&resampling_options::az_offsets, std::move(rows));
    }
    void set_rg_offsets(offset_field columns)
    {
        set(&resampling_options::rg_offsets, std::move(columns));
    }
    void set_taps(int taps) { set(&resampling_options::taps, taps); }
    void set_bandwidth(std::array<double, 2> shares)
    {
        set(&resampling_options::bandwidth, shares);
    }
    void set_fill(complex value) { set(&resampling_options::fill, value); }
    void set_doppler(std::variant<double, table2d> hertz)
    {
        set(&resampling_options::doppler, std::move(hertz));
    }
    void set_axes(const radar_grid& axes) { set(&resampling_options::axes, axes); }

    //! The back end in use, never `automatic`.
    virtual sar::backend backend() const = 0;

    //! How many rows it has made, over all images.
    virtual int64_t rows_done() const = 0;

    //! The most bytes of input that it has held at once.
    virtual size_t peak_bytes() const = 0;

    //! The options' `source_files`, with all that lies behind them.
    virtual std::vector<std::filesystem::path> files() const { return {}; }
};

} // namespace gr::sar

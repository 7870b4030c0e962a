// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/cphd.h>
#include <gnuradio/sar/source_block.h>

#include <filesystem>

namespace gr::sar {

/*!
 * \brief Streams one channel of a CPHD 1.0 or 1.1 file as one aperture, for range_ingest.
 *
 * FX vectors become frequency samples and TOA vectors range profiles, scaled by AmpSF and
 * in gr-sar's sign of phase. Positions are metres east, north and up from the file's
 * image area reference point, which is the collection's geodetic origin. Each pulse's
 * boresight points at its vector's stabilisation point.
 *
 * Vectors whose SIGNAL is not 1 or whose parameters are unusable are skipped, with one
 * warning. Pulses are numbered from 0 with no gaps, so an image of all that the file
 * holds is complete.
 *
 * Everything but the samples is read and checked when the block is made. It then warns of
 * what it has corrected in the file, and of what will spoil an image of the image area.
 */
class SAR_API cphd_source : public source_block
{
public:
    using sptr = std::shared_ptr<cphd_source>;

    static sptr make(const std::filesystem::path& path, const cphd_options& options = {});

    virtual const cphd_info& info() const = 0;

    //! The one that it streams.
    virtual const cphd_channel& channel() const = 0;

    //! How many of the chosen vectors are unusable.
    virtual int64_t skipped_vectors() const = 0;
};

} // namespace gr::sar

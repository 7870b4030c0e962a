// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/capture_options.h>
#include <gnuradio/sar/stream_block.h>

#include <filesystem>
#include <vector>

namespace gr::sar {

/*!
 * \brief Plays a SigMF recording, a WAV file or a raw file as a radio would deliver it.
 *
 * Integers are scaled so that full scale is 1, and real samples get a zero imaginary
 * part. Channels come interleaved, a0 b0 a1 b1; a frame is one sample of each.
 *
 * The tags are UHD's. The first sample has `rx_rate` (of one channel), `rx_freq` and
 * `rx_time`, as far as they are known, and so has the first after each break in time.
 * A retune has `rx_freq` alone. A recording that counts its samples but has no date
 * starts at time 0. GNU Radio drops the samples in its buffers at unlock(), so all three
 * tags come again after that. A recorded overflow of a radio with no clock has `rx_rate`
 * and `rx_freq`, as gr-soapy gives it.
 */
class SAR_API capture_source : public stream_block
{
public:
    using sptr = std::shared_ptr<capture_source>;

    /*!
     * Throws at once if the file is damaged or contradicts \p options.
     *
     * \param path For SigMF, either file or the name that they share.
     * \param options What the file does not say.
     * \param real_time Keep to the sample rate. Breaks in time are not waited out.
     * \param laps How many times to play it, or 0 for ever. Time runs on unbroken.
     */
    static sptr make(const std::filesystem::path& path,
                     const capture_options& options = {},
                     bool real_time = false,
                     int64_t laps = 1);

    //! Plays several files as one capture, in the order given. Raw files may be split at
    //! any byte.
    static sptr join(const std::vector<std::filesystem::path>& paths,
                     const capture_options& options = {},
                     bool real_time = false,
                     int64_t laps = 1);

    //! Those that it reads: for SigMF, the metadata and then the samples.
    virtual std::vector<std::filesystem::path> files() const = 0;

    //! A SigMF datatype, one of the DCA1000's formats, or `wav`.
    virtual std::string format() const = 0;
    virtual int channels() const = 0;
    virtual std::optional<double> sample_rate() const = 0; //!< Of one channel, in hertz
    virtual std::optional<double> frequency() const = 0;   //!< The first, in hertz

    //! The first rx_time, in Unix seconds. A double rounds it to 0.2 microseconds.
    virtual std::optional<double> start_time() const = 0;

    virtual int64_t breaks() const = 0;      //!< In time, within one lap
    virtual int64_t frames() const = 0;      //!< In one lap
    virtual int64_t frames_sent() const = 0; //!< So far, in all laps
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/pulse_batch.h>

#include <filesystem>
#include <memory>

namespace gr::sar {

/*!
 * \brief Pulses of one aperture that any thread can read, in any order, again and again.
 *
 * Its geometry is in memory, and its samples stay where they are until they are read.
 * cphd_store and capture_reader are the other ways to get one.
 */
class SAR_API pulse_store
{
public:
    using sptr = std::shared_ptr<pulse_store>;

    //! Keeps \p owner, which must keep the batch's samples, and copies none of them.
    static sptr of(pulse_batch whole, std::shared_ptr<const void> owner);

    //! AFRL Gotcha .mat files, in the order given, as frequency samples. All are checked
    //! now. \p autofocus applies the range and phase corrections that come with them.
    static sptr gotcha(const std::vector<std::filesystem::path>& files,
                       bool autofocus = false);

    //! The same samples, with each pulse's antennas moved by its own offset, and
    //! \p added among the collection's attributes.
    static sptr moved(const sptr& store,
                      const std::vector<vec3>& offsets,
                      const attributes& added = {});

    virtual ~pulse_store() = default;

    const sar::geometry& geometry() const { return d_whole.geometry; }
    size_t size() const { return d_whole.size(); }
    sample_encoding encoding() const { return d_whole.encoding; }
    size_t pulse_bytes() const { return d_whole.pulse_bytes(); }
    //! Whether read() needs no memory, as the samples are in memory already.
    bool is_resident() const { return d_whole.samples != nullptr; }
    //! Whether several threads read it sooner than one.
    virtual bool reads_in_parallel() const { return true; }

    //! Whether its last pulse is the aperture's.
    bool is_final() const { return d_whole.final_count.has_value(); }

    //! Reads \p count pulses into \p memory, which has pulse_bytes() for each. 0 threads
    //! is one for each core.
    pulse_batch read(size_t first, size_t count, void* memory, int threads = 1) const;

protected:
    //! \p whole describes every pulse. It has no samples if read_stored() gives them.
    explicit pulse_store(pulse_batch whole);

private:
    //! Several threads call it at once.
    virtual void read_stored(size_t first, size_t count, unsigned char* out) const;

    pulse_batch d_whole;
};

//! The same pulse, with both antennas \p offset metres away.
inline pulse moved(pulse described, vec3 offset)
{
    described.tx = described.tx + offset;
    described.rx = described.rx + offset;
    return described;
}

//! The pulse count of an aperture whose last pulse is that of \p described.
SAR_API int64_t final_count_of(const geometry& described);

} // namespace gr::sar

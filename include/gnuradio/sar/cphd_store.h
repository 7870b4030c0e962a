// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/cphd.h>
#include <gnuradio/sar/pulse_store.h>

namespace gr::sar {

//! One channel of a CPHD file as a store. cphd_source says what its pulses are.
class SAR_API cphd_store : public pulse_store
{
public:
    using sptr = std::shared_ptr<cphd_store>;

    //! Reads and checks everything but the samples.
    static sptr make(const std::filesystem::path& path, const cphd_options& options = {});

    virtual const cphd_info& info() const = 0;
    //! The one that it holds.
    virtual const cphd_channel& channel() const = 0;

    //! How many of the chosen vectors are unusable.
    virtual int64_t skipped_vectors() const = 0;

    //! The sign that the samples are taken to have, given or judged.
    virtual int phase_sign() const = 0;
    virtual bool removes_troposphere() const = 0;

    //! What a user should be told who images the area with these corners, in the local
    //! frame. With none it is the channel's image area.
    virtual std::vector<std::string> warnings(std::vector<vec3> corners = {}) const = 0;

protected:
    using pulse_store::pulse_store;
};

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/api.h>

#include <cstddef>
#include <memory>

namespace gr::sar {

//! Memory on a GPU, in which one engine can leave its result for the next. Copies share
//! it.
class SAR_API device_buffer
{
public:
    //! It is not cleared. Throws if there is no such GPU, or no room on it.
    device_buffer(size_t bytes, int device);

    //! Takes another library's memory, once the device's default stream has finished.
    device_buffer(std::shared_ptr<void> memory, size_t bytes, int device);

    void* data() const { return d_memory.get(); }
    size_t bytes() const { return d_bytes; }
    int device() const { return d_device; }

    //! These copy all of it, from or to the host.
    void upload(const void* from) const;
    void download(void* to) const;

private:
    std::shared_ptr<void> d_memory;
    size_t d_bytes;
    int d_device;
};

} // namespace gr::sar

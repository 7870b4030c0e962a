// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Arrays that may be on the host or on a GPU.

#include "bindings.h"

#include <gnuradio/sar/device_buffer.h>

namespace gr::sar::bindings {

//! sar.device_array: dense, with its last axis running fastest.
struct device_array {
    device_buffer memory;
    std::vector<py::ssize_t> shape;
    py::dtype dtype;
};

//! The memory of an array on a GPU, or of one on the host, which is made dense if need
//! be.
struct any_array {
    py::object object;
    void* data;
    std::vector<py::ssize_t> shape;
    py::dtype dtype;
    std::optional<int> device;

    static any_array of(const py::object& given);

    //! An array that is yet to be filled.
    static any_array empty(const std::vector<py::ssize_t>& shape,
                           py::dtype dtype,
                           std::optional<int> device);

    size_t size() const;

    //! Refuses another type, or another count of elements.
    template <class Value>
    Value* as(size_t count) const
    {
        if (!dtype.equal(py::dtype::of<Value>()) || size() != count)
            throw py::value_error("an array has the wrong type or size");
        return static_cast<Value*>(data);
    }
};

} // namespace gr::sar::bindings

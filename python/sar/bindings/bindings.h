// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What all the bindings share: enums are strings, and a vec3 is any three numbers.

#include <gnuradio/sar/names.h>
#include <gnuradio/sar/types.h>
#include <pybind11/complex.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <climits>
#include <mutex>
#include <utility>

namespace py = pybind11;

namespace gr::sar::bindings {

using pybind11::literals::operator""_a;

template <class T>
using dense = py::array_t<T, py::array::c_style | py::array::forcecast>;

//! For calls that wait on a block's thread, which may itself be waiting on Python.
using without_gil = py::call_guard<py::gil_scoped_release>;

template <class T>
std::vector<T> to_vector(const dense<T>& values)
{
    return { values.data(), values.data() + values.size() };
}

template <class T>
std::vector<T> row_or_none(const char* name, const std::optional<dense<T>>& values)
{
    if (!values)
        return {};
    if (values->ndim() != 1 || values->size() == 0)
        throw py::value_error(std::string(name) + " must be one row of numbers, or None");
    return to_vector(*values);
}

//! \p each says what a row stands for.
inline std::vector<vec3>
to_vec3s(const dense<double>& table, const std::string& name, const char* each)
{
    if (table.ndim() != 2 || table.shape(1) != 3)
        throw py::value_error(name + " must have the shape (" + each + ", 3)");
    const auto* first = reinterpret_cast<const vec3*>(table.data());
    return { first, first + table.shape(0) };
}

//! One too long for an int stays too long for the engine, which says so.
inline int side_of(py::ssize_t length)
{
    return static_cast<int>(std::min<py::ssize_t>(length, INT_MAX));
}

//! A function of some \p Leading arguments and then those of \p options, for a block
//! whose keywords also make options for an engine.
template <class... Leading, class Options, class... Keywords, class Make>
auto with_keywords_of(Options (*options)(Keywords...), Make make)
{
    return [=](Leading... leading, Keywords... keywords) {
        return make(std::move(leading)..., options(std::forward<Keywords>(keywords)...));
    };
}

//! Keeps a Python object for as long as the result lasts, whichever thread lets go last.
inline std::shared_ptr<const void> kept_alive(py::object owner)
{
    return { owner.release().ptr(), [](PyObject* held) {
                if (Py_IsInitialized() != 0) {
                    const py::gil_scoped_acquire gil;
                    Py_DECREF(held);
                }
            } };
}

//! Lets Ctrl-C out of a long loop.
inline void check_signals()
{
    if (PyErr_CheckSignals() != 0)
        throw py::error_already_set();
}

//! A message may quote a file's name, which is any bytes. Those that are not UTF-8
//! become escapes, so that it can always be printed.
inline py::str as_text(const std::string& message)
{
    return py::bytes(message).attr("decode")("utf-8", "backslashreplace");
}

inline py::list as_texts(const std::vector<std::string>& messages)
{
    py::list texts;
    for (const std::string& message : messages)
        texts.append(as_text(message));
    return texts;
}

//! An engine may warn from any thread, so its warnings are kept for Python to raise.
class warning_list
{
public:
    warning_handler handler()
    {
        return [held = d_held](const std::string& message) {
            const std::lock_guard lock(held->mutex);
            held->messages.push_back(message);
        };
    }

    py::list take()
    {
        const std::lock_guard lock(d_held->mutex);
        return as_texts(std::exchange(d_held->messages, {}));
    }

private:
    struct state {
        std::mutex mutex;
        std::vector<std::string> messages;
    };
    std::shared_ptr<state> d_held = std::make_shared<state>();
};

void bind_names(py::module& m);
void bind_grid(py::module& m);
void bind_pulse(py::module& m);
void bind_image(py::module& m);
void bind_image_file(py::module& m);
void bind_image_rows(py::module& m);
void bind_device_array(py::module& m);
void bind_pulse_store(py::module& m);
void bind_backprojection(py::module& m);
void bind_stream_block(py::module& m);
void bind_backprojector(py::module& m);
void bind_gotcha_source(py::module& m);
void bind_image_collector(py::module& m);
void bind_image_sink(py::module& m);
void bind_pulse_source(py::module& m);
void bind_waveform(py::module& m);
void bind_range_ingest(py::module& m);
void bind_simulator_source(py::module& m);
void bind_capture_sink(py::module& m);
void bind_capture_source(py::module& m);
void bind_pulse_collector(py::module& m);
void bind_pulse_framer(py::module& m);
void bind_raw_simulator_source(py::module& m);
void bind_image_source(py::module& m);
void bind_maps(py::module& m);
void bind_cphd_source(py::module& m);
void bind_susan(py::module& m);
void bind_susan_filter(py::module& m);
void bind_sampling(py::module& m);
void bind_resampling(py::module& m);
void bind_slc_resampler(py::module& m);
void bind_interferogram(py::module& m);
void bind_track(py::module& m);
void bind_track_tagger(py::module& m);
void bind_capture_reader(py::module& m);
void bind_imager(py::module& m);
void bind_autofocus(py::module& m);

} // namespace gr::sar::bindings

namespace pybind11::detail {

#if PYBIND11_VERSION_MAJOR >= 3
template <class Enum>
struct type_caster_enum_type_enabled<Enum, void_t<decltype(gr::sar::names<Enum>::list)>>
    : std::false_type {
};
#endif

template <class Enum>
struct type_caster<Enum, void_t<decltype(gr::sar::names<Enum>::list)>> {
    PYBIND11_TYPE_CASTER(Enum, const_name("str"));

    bool load(handle source, bool /*convert*/)
    {
        if (!isinstance<str>(source))
            return false;
        value = gr::sar::from_name<Enum>(source.cast<std::string>());
        return true;
    }

    static handle cast(Enum source, return_value_policy /*policy*/, handle /*parent*/)
    {
        return str(gr::sar::name_of(source)).release();
    }
};

template <>
struct type_caster<gr::sar::vec3> {
    PYBIND11_TYPE_CASTER(gr::sar::vec3, const_name("tuple[float, float, float]"));

    bool load(handle source, bool /*convert*/)
    {
        const auto numbers = gr::sar::bindings::dense<double>::ensure(source);
        if (!numbers || numbers.size() != 3)
            throw value_error("a position or step needs three numbers, x, y and z, not " +
                              std::string(repr(source)));
        value = { numbers.data()[0], numbers.data()[1], numbers.data()[2] };
        return true;
    }

    static handle
    cast(gr::sar::vec3 source, return_value_policy /*policy*/, handle /*parent*/)
    {
        return make_tuple(source.x, source.y, source.z).release();
    }
};

} // namespace pybind11::detail

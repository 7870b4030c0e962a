// SPDX-License-Identifier: GPL-3.0-or-later

// Arrays on a GPU, which come from and go to other libraries through DLPack.

#include "device_array.h"

#include <dlpack/dlpack.h>

#include <numeric>

namespace gr::sar::bindings {
namespace {

// The protocol's names for a capsule, before and after it has been taken over.
constexpr const char* fresh_capsule = "dltensor";
constexpr const char* used_capsule = "used_dltensor";

constexpr std::array<std::pair<char, DLDataTypeCode>, 4> kinds{
    { { 'i', kDLInt }, { 'u', kDLUInt }, { 'f', kDLFloat }, { 'c', kDLComplex } }
};

size_t count_of(const std::vector<py::ssize_t>& shape)
{
    return std::accumulate(shape.begin(), shape.end(), size_t{ 1 }, std::multiplies<>());
}

py::dtype dtype_of(DLDataType type)
{
    for (const auto& [kind, code] : kinds)
        if (type.code == code && type.lanes == 1 && (kind != 'c' || type.bits >= 64))
            return py::dtype(kind + std::to_string(type.bits / 8));
    throw py::value_error("this array's type is none of NumPy's; convert it to float32");
}

DLDataType type_of(const py::dtype& dtype)
{
    for (const auto& [kind, code] : kinds)
        if (dtype.kind() == kind && dtype.attr("isnative").cast<bool>())
            return { static_cast<uint8_t>(code),
                     static_cast<uint8_t>(8 * dtype.itemsize()),
                     1 };
    throw py::value_error(
        "an array on a GPU holds numbers in its native byte order, not " +
        dtype.attr("str").cast<std::string>());
}

bool is_dense(const DLTensor& tensor)
{
    int64_t stride = 1;
    for (int axis = tensor.ndim - 1; tensor.strides && axis >= 0; --axis) {
        if (tensor.shape[axis] > 1 && tensor.strides[axis] != stride)
            return false;
        stride *= tensor.shape[axis];
    }
    return true;
}

bool is_on_gpu(const py::object& given)
{
    if (py::isinstance<py::array>(given) || !py::hasattr(given, "__dlpack_device__"))
        return false;
    const int kind = py::int_(given.attr("__dlpack_device__")()[py::int_(0)]);
    return kind == kDLCUDA || kind == kDLCUDAManaged;
}

// The owner's work on it is put before that of stream 1, the default, and waited for.
device_array shared_with(const py::object& given)
{
    const py::object capsule = given.attr("__dlpack__")("stream"_a = 1);
    auto* managed =
        static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule.ptr(), fresh_capsule));
    if (!managed || PyCapsule_SetName(capsule.ptr(), used_capsule) != 0)
        throw py::error_already_set();
    const DLTensor& tensor = managed->dl_tensor;
    const std::shared_ptr<void> memory(static_cast<char*>(tensor.data) +
                                           tensor.byte_offset,
                                       [managed](void* /*memory*/) {
                                           if (managed->deleter)
                                               managed->deleter(managed);
                                       });
    if (!is_dense(tensor))
        throw py::value_error(
            "an array on a GPU must be contiguous, row by row; copy it to one that is");
    const std::vector<py::ssize_t> shape(tensor.shape, tensor.shape + tensor.ndim);
    const py::dtype dtype = dtype_of(tensor.dtype);
    return { { memory, count_of(shape) * dtype.itemsize(), tensor.device.device_id },
             shape,
             dtype };
}

device_array from_values(const py::object& given, std::optional<int> device)
{
    if (is_on_gpu(given)) {
        device_array shared = shared_with(given);
        if (device && device != shared.memory.device())
            throw py::value_error("the array is on another GPU already");
        return shared;
    }
    const any_array host = any_array::of(given);
    type_of(host.dtype);
    auto copy = any_array::empty(host.shape, host.dtype, device.value_or(0))
                    .object.cast<device_array>();
    copy.memory.upload(host.data);
    return copy;
}

struct exported {
    DLManagedTensor managed;
    device_buffer memory;
    std::vector<int64_t> shape;
};

// Every engine has finished with an array when it returns it, so any stream may follow.
py::capsule to_dlpack(const device_array& self,
                      const py::object& /*stream*/,
                      const py::object& /*max_version*/,
                      const std::optional<std::pair<int, int>>& wanted_device,
                      std::optional<bool> copy)
{
    const std::pair<int, int> own_device(kDLCUDA, self.memory.device());
    if (copy.value_or(false) || wanted_device.value_or(own_device) != own_device)
        throw py::buffer_error("this array is shared only where it is; use to_numpy()");
    const DLDataType type = type_of(self.dtype);
    auto* held =
        new exported{ {}, self.memory, { self.shape.begin(), self.shape.end() } };
    held->managed = { { self.memory.data(),
                        { kDLCUDA, self.memory.device() },
                        static_cast<int>(self.shape.size()),
                        type,
                        held->shape.data(),
                        nullptr,
                        0 },
                      held,
                      [](DLManagedTensor* done) {
                          delete static_cast<exported*>(done->manager_ctx);
                      } };
    const auto delete_if_unused = [](PyObject* capsule) {
        if (PyCapsule_IsValid(capsule, fresh_capsule) == 0)
            return;
        auto* unused =
            static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, fresh_capsule));
        unused->deleter(unused);
    };
    return py::reinterpret_steal<py::capsule>(
        PyCapsule_New(&held->managed, fresh_capsule, delete_if_unused));
}

py::object to_numpy(const device_array& self)
{
    const any_array host = any_array::empty(self.shape, self.dtype, {});
    self.memory.download(host.data);
    return host.object;
}

} // namespace

any_array any_array::of(const py::object& given)
{
    if (!py::isinstance<device_array>(given) && is_on_gpu(given))
        return of(py::cast(shared_with(given)));
    if (py::isinstance<device_array>(given)) {
        const auto& array = given.cast<const device_array&>();
        return {
            given, array.memory.data(), array.shape, array.dtype, array.memory.device()
        };
    }
    const py::array array = py::module::import("numpy").attr("require")(
        given, "requirements"_a = py::make_tuple("C", "A"));
    return { array,
             const_cast<void*>(array.data()),
             { array.shape(), array.shape() + array.ndim() },
             array.dtype(),
             {} };
}

any_array any_array::empty(const std::vector<py::ssize_t>& shape,
                           py::dtype dtype,
                           std::optional<int> device)
{
    if (!device)
        return of(py::array(dtype, shape));
    const device_buffer memory(count_of(shape) * dtype.itemsize(), *device);
    return of(py::cast(device_array{ memory, shape, std::move(dtype) }));
}

size_t any_array::size() const { return count_of(shape); }

void bind_device_array(py::module& m)
{
    py::class_<device_array>(
        m,
        "device_array",
        "An array on a GPU. CuPy, PyTorch and JAX share it through their "
        "from_dlpack().\n\n"
        "Made from one of theirs, it shares that one's memory. A host array is copied.")
        .def(py::init(&from_values), "values"_a, "device"_a = py::none())
        .def_property_readonly(
            "shape",
            [](const device_array& self) { return py::tuple(py::cast(self.shape)); })
        .def_property_readonly("ndim",
                               [](const device_array& self) { return self.shape.size(); })
        .def_readonly("dtype", &device_array::dtype)
        .def_property_readonly(
            "device", [](const device_array& self) { return self.memory.device(); })
        .def("to_numpy", &to_numpy, "A copy on the host.")
        .def("__array__",
             [](const device_array& /*self*/,
                const py::args& /*args*/,
                const py::kwargs& /*more*/) {
                 throw py::type_error("this array is on a GPU; copy it with to_numpy()");
             })
        .def("__dlpack_device__",
             [](const device_array& self) {
                 return std::pair<int, int>(kDLCUDA, self.memory.device());
             })
        .def("__dlpack__",
             &to_dlpack,
             py::kw_only(),
             "stream"_a = py::none(),
             "max_version"_a = py::none(),
             "dl_device"_a = py::none(),
             "copy"_a = py::none())
        .def("__repr__", [](const py::object& self) {
            return py::str("<{} {} on GPU {}>")
                .format(self.attr("shape"), self.attr("dtype"), self.attr("device"));
        });
    m.def("_is_on_gpu", &is_on_gpu);
}

} // namespace gr::sar::bindings

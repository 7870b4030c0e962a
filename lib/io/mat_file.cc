// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/mat_file.h"
#include "core/require.h"

#include <matio.h>

#include <array>
#include <cstring>
#include <sstream>

namespace gr::sar::io {
namespace {

// matio prints its complaints and carries on, so they are caught here instead.
thread_local std::string complaint;

// Newer releases of matio make the message const.
template <class Char>
void note_complaint(int level, Char* message)
{
    if (complaint.empty() &&
        (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL)) != 0)
        complaint = message;
}

// matio reads past the end of a cut version 5 file and returns what it finds.
void require_whole(const path& name)
{
    const file in = open_to_read(name);
    constexpr uint64_t header_size = 128;
    std::array<char, header_size> header{};
    const size_t got = std::fread(header.data(), 1, header.size(), in.get());
    require(got > 0, "the file is empty; copy it again");
    const bool swapped = header[126] == 'M' && header[127] == 'I';
    const bool has_mark = swapped || (header[126] == 'I' && header[127] == 'M');
    require(has_mark ||
                (got < header_size && std::strncmp(header.data(), "MATLAB", 6) == 0),
            "this is not a MAT file; give Gotcha phase history");
    if (header[swapped ? 124 : 125] == 2) // Version 7.3 is HDF5, which checks itself.
        return;

    const uint64_t size = file_size(name);
    uint64_t end = header_size;
    std::array<uint32_t, 2> tag{};
    while (end < size && fseeko(in.get(), static_cast<off_t>(end), SEEK_SET) == 0) {
        const bool has_tag = std::fread(tag.data(), sizeof tag, 1, in.get()) == 1;
        end +=
            sizeof tag + (has_tag ? (swapped ? __builtin_bswap32(tag[1]) : tag[1]) : 0);
    }
    require(size != header_size, "the file is cut short after its header; copy it again");
    require(
        end <= size, "the file is cut short at {} of {} bytes; copy it again", size, end);
}

template <class T>
void convert(const matvar_t& variable, std::vector<std::complex<double>>& values)
{
    const auto* split = static_cast<const mat_complex_split_t*>(variable.data);
    const auto* re =
        static_cast<const T*>(variable.isComplex != 0 ? split->Re : variable.data);
    const auto* im = static_cast<const T*>(variable.isComplex != 0 ? split->Im : nullptr);
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = { re[i], im ? im[i] : 0 };
}

} // namespace

mat_struct::mat_struct(const path& name, const char* variable)
    : d_variable(nullptr, Mat_VarFree)
{
    require_whole(name);
    Mat_LogInitFunc("gr-sar", note_complaint);
    complaint.clear();
    const std::unique_ptr<mat_t, int (*)(mat_t*)> opened(
        Mat_Open(name.c_str(), MAT_ACC_RDONLY), Mat_Close);
    if (opened)
        d_variable.reset(Mat_VarRead(opened.get(), variable));
    require(opened && complaint.empty(),
            "the file is damaged or cut short; copy it again");
    require(d_variable && d_variable->class_type == MAT_C_STRUCT,
            "there is no struct '{}' in it; give Gotcha phase history",
            variable);
}

mat_array mat_struct::array(const std::string& field) const
{
    matvar_t* found = d_variable.get();
    std::istringstream steps(field);
    for (std::string step; found && std::getline(steps, step, '.');)
        found = found->class_type == MAT_C_STRUCT && found->data
                    ? Mat_VarGetStructFieldByName(found, step.c_str(), 0)
                    : nullptr;
    require(found != nullptr && found->rank == 2 &&
                (found->class_type == MAT_C_SINGLE || found->class_type == MAT_C_DOUBLE),
            "it has no matrix of floats named '{}'; give Gotcha phase history",
            field);

    const size_t count = found->dims[0] * found->dims[1];
    require(count == 0 || (found->data != nullptr &&
                           found->nbytes / Mat_SizeOfClass(found->class_type) >= count),
            "its field '{}' is damaged; copy the file again",
            field);
    mat_array result{ found->dims[0], std::vector<std::complex<double>>(count) };
    if (count > 0)
        (found->class_type == MAT_C_SINGLE ? convert<float>
                                           : convert<double>)(*found, result.values);
    return result;
}

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/sample_format.h"
#include "core/require.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <type_traits>
#include <vector>

namespace gr::sar::io {
namespace {

using boost::algorithm::iends_with;
using boost::algorithm::iequals;
using boost::endian::order;

//! One real number as it is stored.
template <class Stored, order Order>
struct stored_value {
    static constexpr size_t bytes = sizeof(Stored);
    static constexpr auto full_scale = static_cast<double>(1ULL << (8 * bytes - 1));
    static constexpr int64_t centre =
        std::is_unsigned_v<Stored> ? static_cast<int64_t>(full_scale) : 0;

    static float load(const unsigned char* values, size_t index)
    {
        const auto value =
            boost::endian::endian_load<Stored, bytes, Order>(values + index * bytes);
        if constexpr (std::is_floating_point_v<Stored>)
            return static_cast<float>(value);
        else
            return static_cast<float>(static_cast<int32_t>(value - centre)) *
                   static_cast<float>(1 / full_scale);
    }

    //! Returns whether it fitted.
    static bool store(float value, unsigned char* values, size_t index)
    {
        boost::endian::endian_store<Stored, bytes, Order>(values + index * bytes,
                                                          nearest(value));
        return std::is_floating_point_v<Stored> || std::abs(value) <= 1;
    }

    static Stored nearest(float value)
    {
        if constexpr (std::is_floating_point_v<Stored>) {
            return value;
        } else {
            const double level = std::isnan(value) ? 0 : value * full_scale;
            const double held = std::clamp(level, -full_scale, full_scale - 1);
            return static_cast<Stored>(static_cast<int64_t>(std::rint(held)) + centre);
        }
    }
};

template <class Value>
void decode_complex(const unsigned char* stored, size_t count, complex* samples)
{
    auto* values = reinterpret_cast<float*>(samples);
    for (size_t i = 0; i < 2 * count; ++i)
        values[i] = Value::load(stored, i);
}

template <class Value>
void decode_real(const unsigned char* stored, size_t count, complex* samples)
{
    for (size_t i = 0; i < count; ++i)
        samples[i] = Value::load(stored, i);
}

void decode_dca1000(const unsigned char* stored, size_t count, complex* samples)
{
    using value = stored_value<int16_t, order::little>;
    for (size_t i = 0; i < count; i += 2) {
        samples[i] = { value::load(stored, 2 * i), value::load(stored, 2 * i + 2) };
        samples[i + 1] = { value::load(stored, 2 * i + 1),
                           value::load(stored, 2 * i + 3) };
    }
}

template <class Value>
size_t encode_complex(const complex* samples, size_t count, unsigned char* stored)
{
    const auto* values = reinterpret_cast<const float*>(samples);
    size_t misfits = 0;
    for (size_t i = 0; i < 2 * count; ++i)
        misfits += Value::store(values[i], stored, i) ? 0 : 1;
    return misfits;
}

template <class Value>
size_t encode_real(const complex* samples, size_t count, unsigned char* stored)
{
    size_t misfits = 0;
    for (size_t i = 0; i < count; ++i)
        misfits +=
            Value::store(samples[i].real(), stored, i) && samples[i].imag() == 0 ? 0 : 1;
    return misfits;
}

template <class Value>
void add_complex_and_real(std::vector<sample_format>& formats, const std::string& name)
{
    formats.push_back({ "c" + name,
                        2 * Value::bytes,
                        1,
                        decode_complex<Value>,
                        encode_complex<Value> });
    formats.push_back(
        { "r" + name, Value::bytes, 1, decode_real<Value>, encode_real<Value> });
}

template <class Stored>
void add_datatypes(std::vector<sample_format>& formats, const std::string& name)
{
    using little = stored_value<Stored, order::little>;
    if constexpr (sizeof(Stored) == 1) {
        add_complex_and_real<little>(formats, name);
    } else {
        add_complex_and_real<little>(formats, name + "_le");
        add_complex_and_real<stored_value<Stored, order::big>>(formats, name + "_be");
    }
}

std::vector<sample_format> all_datatypes()
{
    std::vector<sample_format> formats;
    add_datatypes<float>(formats, "f32");
    add_datatypes<double>(formats, "f64");
    add_datatypes<int32_t>(formats, "i32");
    add_datatypes<int16_t>(formats, "i16");
    add_datatypes<int8_t>(formats, "i8");
    add_datatypes<uint32_t>(formats, "u32");
    add_datatypes<uint16_t>(formats, "u16");
    add_datatypes<uint8_t>(formats, "u8");
    return formats;
}

const sample_format& datatype_named(const std::string& name, const char* other_choices)
{
    static const std::vector<sample_format> formats = all_datatypes();
    // SigMF's schema lets single bytes state an order too.
    const std::string bare = iends_with(name, "8_le") || iends_with(name, "8_be")
                                 ? name.substr(0, name.size() - 3)
                                 : name;
    for (const sample_format& format : formats)
        if (iequals(bare, format.name))
            return format;
    refuse("unknown datatype {:?}; use {}c (complex) or r (real), then i8, u8, or one of "
           "f32, f64, i16, i32, u16 and u32 with _le or _be, as in ci16_le",
           name,
           other_choices);
}

} // namespace

const sample_format& sigmf_datatype(const std::string& name)
{
    return datatype_named(name, "");
}

const sample_format& raw_format(const std::string& name)
{
    static const sample_format dca1000{ "dca1000", 4, 2, decode_dca1000, nullptr };
    return iequals(name, dca1000.name) ? dca1000 : datatype_named(name, "dca1000, or ");
}

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/sample_format.h"
#include "core/require.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <array>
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

template <class Stored, order Order>
void add_complex_and_real(std::vector<sample_format>& formats,
                          const std::string& name,
                          number_type type)
{
    using value = stored_value<Stored, Order>;
    constexpr bool big = Order == order::big;
    formats.push_back(
        { "c" + name, { type, true, big }, sample_order::plain, encode_complex<value> });
    formats.push_back(
        { "r" + name, { type, false, big }, sample_order::plain, encode_real<value> });
}

template <class Stored>
void add_datatypes(std::vector<sample_format>& formats,
                   const std::string& name,
                   number_type type)
{
    if constexpr (sizeof(Stored) == 1) {
        add_complex_and_real<Stored, order::little>(formats, name, type);
    } else {
        add_complex_and_real<Stored, order::little>(formats, name + "_le", type);
        add_complex_and_real<Stored, order::big>(formats, name + "_be", type);
    }
}

std::vector<sample_format> all_datatypes()
{
    std::vector<sample_format> formats;
    add_datatypes<float>(formats, "f32", number_type::float32);
    add_datatypes<double>(formats, "f64", number_type::float64);
    add_datatypes<int32_t>(formats, "i32", number_type::int32);
    add_datatypes<int16_t>(formats, "i16", number_type::int16);
    add_datatypes<int8_t>(formats, "i8", number_type::int8);
    add_datatypes<uint32_t>(formats, "u32", number_type::uint32);
    add_datatypes<uint16_t>(formats, "u16", number_type::uint16);
    add_datatypes<uint8_t>(formats, "u8", number_type::uint8);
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

float unit_scale_of(sample_encoding encoding)
{
    if (encoding.type == number_type::float32 || encoding.type == number_type::float64)
        return 1;
    return std::ldexp(1.F, 1 - 8 * static_cast<int>(encoding.number_bytes()));
}

const sample_format& sigmf_datatype(const std::string& name)
{
    return datatype_named(name, "");
}

const sample_format& raw_format(const std::string& name)
{
    static const std::array<sample_format, 3> dca1000{
        { { "dca1000", { number_type::int16 }, sample_order::two_lanes, nullptr },
          { "dca1000_2lane", { number_type::int16 }, sample_order::two_lanes, nullptr },
          { "dca1000_4lane", { number_type::int16 }, sample_order::four_lanes, nullptr } }
    };
    for (const sample_format& format : dca1000)
        if (iequals(name, format.name))
            return format;
    return datatype_named(name, "dca1000_2lane, dca1000_4lane, or ");
}

} // namespace gr::sar::io

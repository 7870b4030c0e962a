// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/require.h"
#include <gnuradio/sar/attributes.h>
#include <gnuradio/sar/geodesy.h>
#include <gnuradio/sar/types.h>
#include <pmt/pmt.h>

#include <optional>
#include <vector>

namespace gr::sar {

//! PMT has two types of integer, and senders use either.
inline bool is_whole_number(const pmt::pmt_t& value)
{
    return pmt::is_uint64(value) || pmt::is_integer(value);
}

inline int64_t to_whole_number(const pmt::pmt_t& value)
{
    return pmt::is_uint64(value) ? static_cast<int64_t>(pmt::to_uint64(value))
                                 : pmt::to_long(value);
}

//! A PMT dictionary with typed fields, whose errors name the field.
class dictionary
{
public:
    dictionary() = default;

    //! \p what names it in errors.
    dictionary(pmt::pmt_t value, const char* what)
        : d_value(std::move(value)), d_what(what)
    {
        require(pmt::is_dict(d_value), "{} is not a dictionary", what);
    }

    const pmt::pmt_t& value() const { return d_value; }

    template <class T>
    dictionary& set(const char* key, const T& field)
    {
        d_value = pmt::dict_add(d_value, pmt::mp(key), encode(field));
        return *this;
    }

    template <class T>
    dictionary& set(const char* key, const std::optional<T>& field)
    {
        return field ? set(key, *field) : *this;
    }

    template <class T>
    std::optional<T> find(const char* key) const
    {
        T field{};
        try {
            if (!pmt::dict_has_key(d_value, pmt::mp(key)))
                return {};
            decode(pmt::dict_ref(d_value, pmt::mp(key), pmt::PMT_NIL), field);
        } catch (const std::exception&) {
            refuse("'{}' in {} is of the wrong type", key, d_what);
        }
        return field;
    }

    template <class T>
    T get(const char* key) const
    {
        const std::optional<T> field = find<T>(key);
        require(field.has_value(), "{} has no '{}'", d_what, key);
        return *field;
    }

private:
    static pmt::pmt_t encode(bool field) { return pmt::from_bool(field); }
    static pmt::pmt_t encode(int64_t field) { return pmt::from_long(field); }
    static pmt::pmt_t encode(double field) { return pmt::from_double(field); }
    static pmt::pmt_t encode(const std::string& field) { return pmt::mp(field); }
    static pmt::pmt_t encode(vec3 field)
    {
        return pmt::init_f64vector(3, { field.x, field.y, field.z });
    }

    static pmt::pmt_t encode(const geodetic& field)
    {
        return pmt::init_f64vector(field.size(), field.data());
    }

    static pmt::pmt_t encode(const std::vector<double>& field)
    {
        return pmt::init_f64vector(field.size(), field);
    }

    static pmt::pmt_t encode(const attributes& field)
    {
        pmt::pmt_t all = pmt::make_dict();
        for (const auto& [key, text] : field)
            all = pmt::dict_add(all, pmt::mp(key), pmt::mp(text));
        return all;
    }

    static void decode(const pmt::pmt_t& value, std::vector<double>& field)
    {
        field = pmt::f64vector_elements(value);
    }

    static void decode(const pmt::pmt_t& value, attributes& field)
    {
        for (pmt::pmt_t rest = value; !pmt::is_null(rest); rest = pmt::cdr(rest))
            field[pmt::symbol_to_string(pmt::caar(rest))] =
                pmt::symbol_to_string(pmt::cdar(rest));
    }

    static void decode(const pmt::pmt_t& value, bool& field)
    {
        field = pmt::to_bool(value);
    }
    static void decode(const pmt::pmt_t& value, double& field)
    {
        field = pmt::to_double(value);
    }
    static void decode(const pmt::pmt_t& value, std::string& field)
    {
        field = pmt::symbol_to_string(value);
    }

    static void decode(const pmt::pmt_t& value, int64_t& field)
    {
        field = to_whole_number(value);
    }

    // Python's pmt.to_pmt() makes a tuple or a vector of what a user types.
    static void decode(const pmt::pmt_t& value, vec3& field)
    {
        require(pmt::length(value) == 3, "not three numbers");
        const auto at = [&](size_t i) {
            if (pmt::is_f32vector(value))
                return double{ pmt::f32vector_ref(value, i) };
            return pmt::is_f64vector(value)
                       ? pmt::f64vector_ref(value, i)
                       : pmt::to_double(pmt::tuple_ref(pmt::to_tuple(value), i));
        };
        field = { at(0), at(1), at(2) };
    }

    static void decode(const pmt::pmt_t& value, geodetic& field)
    {
        vec3 numbers;
        decode(value, numbers);
        field = { numbers.x, numbers.y, numbers.z };
    }

    pmt::pmt_t d_value = pmt::make_dict();
    const char* d_what = "";
};

} // namespace gr::sar

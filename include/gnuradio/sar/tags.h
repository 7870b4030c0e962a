// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The keys and layouts of gr-sar's tags. docs/streams.md has the rules.

#include <gnuradio/sar/image.h>
#include <gnuradio/sar/pulse.h>
#include <pmt/pmt.h>

namespace gr::sar::tags {

constexpr int contract_version = 1;

SAR_API const pmt::pmt_t& collection_key(); //!< On the first sample of an aperture
SAR_API const pmt::pmt_t& pulse_key();      //!< On the first sample of every pulse
SAR_API const pmt::pmt_t& end_key();        //!< On the last sample of an aperture
SAR_API const pmt::pmt_t& image_key();      //!< On the first pixel of every image

//! A pulse's fields in the order of its tag. Later versions may append more.
using pulse_fields = std::array<double, 18>;
SAR_API pulse_fields to_fields(const pulse& described);
SAR_API pulse from_fields(const double* fields);

SAR_API pmt::pmt_t to_pmt(const collection& described);
SAR_API pmt::pmt_t to_pmt(const pulse& described);
SAR_API pmt::pmt_t to_pmt(const image_info& info);
SAR_API pmt::pmt_t to_pmt(const grid& pixels); //!< Its plane: the `grid` message

//! These throw std::invalid_argument, naming the field, on a malformed value.
SAR_API collection to_collection(const pmt::pmt_t& value);
SAR_API pulse to_pulse(const pmt::pmt_t& value);
SAR_API int64_t to_pulse_count(const pmt::pmt_t& value);
SAR_API image_info to_image_info(const pmt::pmt_t& value);
SAR_API grid to_grid(const pmt::pmt_t& value);

} // namespace gr::sar::tags

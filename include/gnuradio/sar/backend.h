// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/api.h>
#include <gnuradio/sar/names.h>

#include <array>
#include <string>

namespace gr::sar {

enum class backend {
    automatic, //!< `cuda` where a device works, otherwise `cpu`
    cuda,
    cpu,      //!< SIMD and threads
    reference //!< plain double precision, for checking the others
};

template <>
struct names<backend> {
    static constexpr auto what = "backend";
    static constexpr std::array list{ "auto", "cuda", "cpu", "reference" };
};

//! Why CUDA cannot be used here, or an empty string if it can.
SAR_API std::string cuda_unavailable_reason();

//! Settles `automatic`. Asking for `cuda` without a working device throws.
SAR_API backend resolve(backend wanted);

} // namespace gr::sar

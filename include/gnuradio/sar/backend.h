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

//! Why CUDA cannot be used on this GPU, or an empty string if it can. GPUs count from 0.
//! An engine makes its own the calling thread's current device.
SAR_API std::string cuda_unavailable_reason(int device);
SAR_API std::string cuda_unavailable_reason();

//! Settles `automatic`. Asking for `cuda` without a working device throws, and so does
//! asking for a \p device, other than the first, that is not there.
SAR_API backend resolve(backend wanted, int device = 0);

} // namespace gr::sar

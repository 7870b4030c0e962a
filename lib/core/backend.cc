// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"
#include <gnuradio/sar/backend.h>

namespace gr::sar {

#ifndef SAR_WITH_CUDA
std::string cuda_unavailable_reason() { return "gr-sar was built without CUDA"; }
#endif

backend resolve(backend wanted)
{
    if (wanted == backend::cpu || wanted == backend::reference)
        return wanted;
    const std::string reason = cuda_unavailable_reason();
    require(reason.empty() || wanted == backend::automatic,
            "the cuda back end is not available ({}); use cpu or auto",
            reason);
    return reason.empty() ? backend::cuda : backend::cpu;
}

} // namespace gr::sar

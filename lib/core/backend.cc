// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/require.h"

#include <gnuradio/sar/backend.h>

namespace gr::sar {

#ifndef SAR_WITH_CUDA
std::string cuda_unavailable_reason(int /*device*/)
{
    return "gr-sar was built without CUDA, as " SAR_WITHOUT_CUDA_REASON;
}
#endif

std::string cuda_unavailable_reason() { return cuda_unavailable_reason(0); }

backend resolve(backend wanted, int device)
{
    require(device >= 0, "the device is a GPU's number, from 0, not {}", device);
    if (wanted == backend::cpu || wanted == backend::reference) {
        require(device == 0,
                "device {} is a GPU, which the {} back end does not use; leave one out",
                device,
                name_of(wanted));
        return wanted;
    }
    const std::string reason = cuda_unavailable_reason(device);
    require(reason.empty() || device == 0,
            "device {} is not available ({}); choose another, or leave it out",
            device,
            reason);
    require(reason.empty() || wanted == backend::automatic,
            "the cuda back end is not available ({}); use cpu or auto",
            reason);
    return reason.empty() ? backend::cuda : backend::cpu;
}

} // namespace gr::sar

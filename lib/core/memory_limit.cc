// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/memory_limit.h"
#include "core/require.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace gr::sar {
namespace {

double memory_limit()
{
    double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                   static_cast<double>(sysconf(_SC_PAGESIZE));
    rlimit address_space{};
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        limit = std::min(limit, static_cast<double>(address_space.rlim_cur));
    // The file holds "max" where the container has no limit.
    double container = 0;
    if (std::ifstream("/sys/fs/cgroup/memory.max") >> container)
        limit = std::min(limit, container);
    return limit;
}

} // namespace

void require_memory(double bytes, const std::string& purpose)
{
    constexpr double gibibyte = 1 << 30;
    const double limit = memory_limit();
    require(bytes <= limit,
            "{} would need {:.1f} GiB of memory, and the limit here is {:.1f} GiB; "
            "make it smaller",
            purpose,
            bytes / gibibyte,
            limit / gibibyte);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <omp.h>

#include <algorithm>
#include <exception>

namespace gr::sar {

constexpr int max_threads = 1024;

//! How many threads \p threads asks for, where 0 is OpenMP's default.
inline int team_size(int threads)
{
    return threads > 0 ? threads : std::min(omp_get_max_threads(), max_threads);
}

//! Calls \p each for 0 to count - 1 on up to team_size(threads) threads.
//! An exception, which may not leave an OpenMP region, is thrown again afterwards.
template <class Each>
void parallel_for(int count, int threads, Each each)
{
    const int team = team_size(threads);
    if (count <= 1 || team == 1) { // Even a team of one ends with a system call.
        for (int i = 0; i < count; ++i)
            each(i);
        return;
    }
    std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(team)
    for (int i = 0; i < count; ++i) {
        try {
            each(i);
        } catch (const std::exception&) {
#pragma omp critical
            failure = std::current_exception();
        }
    }
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace gr::sar

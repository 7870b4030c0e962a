// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

namespace gr::sar {

//! Lets samples out at a steady rate, and catches up after a stall.
class sample_pacer
{
public:
    //! Samples go in bursts of about this long.
    static constexpr int burst_milliseconds = 1;

    explicit sample_pacer(double rate) : d_rate(rate) {}

    //! How many of \p wanted samples may go now. After 0, ask again a burst later.
    int64_t admit(int64_t wanted)
    {
        const double ready = std::min(due(), static_cast<double>(wanted));
        if (ready <
            std::min(static_cast<double>(wanted), d_rate * burst_milliseconds / 1e3))
            return 0;
        const auto admitted = static_cast<int64_t>(ready);
        d_admitted += admitted;
        return admitted;
    }

    //! Stops the clock until the next admit(), so that this wait is not made up for.
    void pause()
    {
        d_start.reset();
        d_admitted = 0;
    }

private:
    double due()
    {
        const auto now = std::chrono::steady_clock::now();
        if (!d_start)
            d_start = now;
        return std::chrono::duration<double>(now - *d_start).count() * d_rate -
               static_cast<double>(d_admitted);
    }

    double d_rate;
    std::optional<std::chrono::steady_clock::time_point> d_start;
    int64_t d_admitted = 0;
};

} // namespace gr::sar

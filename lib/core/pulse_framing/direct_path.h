// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Finding the transmitter's own signal among received samples.

#include <gnuradio/sar/types.h>

#include <optional>
#include <vector>

namespace gr::sar {

struct sample_range {
    int64_t first;
    int64_t count;
};

struct correlation_peak {
    double lag;
    double size;
};

//! How many lags to either side peak_near() tries.
constexpr int64_t peak_reach = 2;

//! Where the strongest return lies that begins in the first of two periods of \p samples.
//! There is none unless it stands well clear of the noise.
std::optional<sample_range> find_strongest_return(const std::vector<complex>& samples,
                                                  int64_t period);

//! The same for the lag at which \p shape fits best. \p samples has its length to spare.
std::optional<int64_t> find_best_lag(const std::vector<complex>& samples,
                                     const std::vector<complex>& shape,
                                     int64_t period);

//! The size of the best fit at any lag, as peak_near() would give it.
double best_fit(const std::vector<complex>& samples, const std::vector<complex>& shape);

//! Whether \p shape, which ends \p samples, also fits clearly up to \p reach lags
//! earlier.
bool has_earlier_return(const std::vector<complex>& samples,
                        const std::vector<complex>& shape,
                        int64_t reach);

//! Where \p shape fits best, from the middle of \p samples, which has `peak_reach` more
//! at each end. There is no peak if the best fit is at an end.
std::optional<correlation_peak> peak_near(const std::vector<complex>& samples,
                                          const std::vector<complex>& shape);

//! How many lags to either side refine_lag() reads.
constexpr int64_t refining_reach = 8;

//! A finer lag than peak_near()'s, within half a sample and a little of the middle of
//! \p samples, which has `refining_reach` more at each end.
double refine_lag(const std::vector<complex>& samples, const std::vector<complex>& shape);

//! What turns \p samples into phase with \p shape, which lies \p lag from their middle.
//! They have one more at each end.
complex turn_to(const std::vector<complex>& samples,
                const std::vector<complex>& shape,
                double lag);

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// From a channel's per-vector parameters to the pulses that were asked for.

#include "io/cphd/record.h"

namespace gr::sar::io::cphd {

//! What turns a stored vector into its pulse's samples.
struct stored_vector {
    int64_t number; //!< In the channel
    sample_scaling scaling;
    double troposphere; //!< TDTropoSRP
};

struct chosen_vectors {
    geometry described;
    std::vector<stored_vector> stored; //!< One for each pulse
    int64_t skipped = 0;
    double time_offset = 0;     //!< A pulse's time less its TxTime
    std::optional<vec3> center; //!< Where the range-rate terms are exact, if not the SRP
};

//! Refuses a choice that leaves none.
chosen_vectors
choose_vectors(file_bytes& in, const metadata& file, const cphd_options& options);

//! A few of the chosen vectors, from the first to the last, to judge them all by.
class vector_sample
{
public:
    vector_sample(const file_bytes& in,
                  const metadata& file,
                  const chosen_vectors& chosen);

    size_t size() const { return d_pulses.size(); }
    size_t pulse_of(size_t n) const { return d_pulses[n]; }
    parameter_record record(const metadata& file, size_t n) const
    {
        return { file, &d_records[n * file.layout.record_bytes] };
    }

private:
    std::vector<size_t> d_pulses;
    std::vector<unsigned char> d_records;
};

} // namespace gr::sar::io::cphd

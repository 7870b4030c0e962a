// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/cphd/reader.h"
#include "core/big_endian/decode.h"
#include "core/checks.h"
#include "core/complex_math.h"
#include "io/cphd/text.h"
#include "io/cphd/vectors.h"

namespace gr::sar::io::cphd {
namespace {

//! Refers frequency samples to a later echo.
void advance(complex* samples, size_t count, const pulse& described, double seconds)
{
    const std::complex<double> step = phasor(described.step * seconds);
    std::complex<double> turn = phasor(described.first * seconds);
    for (size_t k = 0; k < count; ++k, turn *= step)
        samples[k] *= complex(turn);
}

class signal_supply final : public pulse_supply
{
public:
    signal_supply(file_bytes in,
                  chosen_vectors chosen,
                  int64_t bytes_a_sample,
                  int64_t offset,
                  int phase_sign)
        : pulse_supply(std::move(chosen.described)),
          d_in(std::move(in)),
          d_vectors(std::move(chosen.stored)),
          d_bytes_a_sample(bytes_a_sample),
          d_offset(offset),
          d_conjugate(phase_sign > 0),
          d_stored(geometry().collection.samples * bytes_a_sample)
    {
    }

    void read(size_t n, complex* out) override
    {
        const stored_vector& vector = d_vectors[n];
        const auto size = static_cast<int64_t>(d_stored.size());
        const auto count = static_cast<size_t>(geometry().collection.samples);
        d_in.read({ d_offset + vector.number * size, size }, d_stored.data());
        decode_big_endian(d_stored.data(),
                          d_bytes_a_sample,
                          count,
                          vector.scale,
                          d_conjugate ? -vector.scale : vector.scale,
                          out);
        if (vector.added_delay != 0)
            advance(out, count, geometry().pulses[n], vector.added_delay);
    }

private:
    file_bytes d_in;
    std::vector<stored_vector> d_vectors;
    int64_t d_bytes_a_sample;
    int64_t d_offset;
    bool d_conjugate;
    std::vector<unsigned char> d_stored;
};

size_t find_channel(const cphd_info& info, const std::string& wanted)
{
    const std::string id = wanted.empty() ? info.reference_channel : printable(wanted);
    std::string choices;
    for (size_t n = 0; n < info.channels.size(); ++n) {
        if (info.channels[n].id == id)
            return n;
        choices += (n > 0 ? ", " : "") + info.channels[n].id;
    }
    refuse("it has no channel '{}'; use one of {}", id, choices);
}

} // namespace

opened_channel open_channel(file_bytes in, const cphd_options& options)
{
    const path name = in.name();
    return naming_file(name, [&] {
        const metadata file = read_metadata(in);
        const int sign = options.phase_sign.value_or(file.info.phase_sign);
        validate_phase_sign(sign);
        const size_t channel = find_channel(file.info, options.channel);
        chosen_vectors chosen = choose_vectors(in, file, channel, options);
        const int64_t skipped = chosen.skipped;
        return opened_channel{ file.info,
                               channel,
                               skipped,
                               std::make_unique<signal_supply>(
                                   std::move(in),
                                   std::move(chosen),
                                   file.bytes_a_sample,
                                   file.offsets[channel].signal,
                                   sign) };
    });
}

} // namespace gr::sar::io::cphd

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/cphd/reader.h"
#include "core/checks.h"
#include "io/cphd/text.h"
#include "io/cphd/vectors.h"

namespace gr::sar::io::cphd {
namespace {

pulse_batch
describe(const metadata& file, size_t channel, chosen_vectors& chosen, int phase_sign)
{
    pulse_batch whole;
    whole.geometry = std::move(chosen.described);
    whole.polarization = file.info.channels[channel].polarization;
    whole.encoding.type = file.bytes_a_sample == 2   ? number_type::int8
                          : file.bytes_a_sample == 4 ? number_type::int16
                                                     : number_type::float32;
    whole.encoding.big_endian = true;
    for (const stored_vector& vector : chosen.stored)
        whole.scalings.push_back({ vector.scale, phase_sign > 0, vector.added_delay });
    whole.final_count = static_cast<int64_t>(whole.size());
    return whole;
}

class signal_store final : public cphd_store
{
public:
    signal_store(file_bytes in,
                 const metadata& file,
                 size_t channel,
                 chosen_vectors chosen,
                 int phase_sign)
        : cphd_store(describe(file, channel, chosen, phase_sign)),
          d_in(std::move(in)),
          d_info(file.info),
          d_channel(channel),
          d_skipped(chosen.skipped),
          d_vectors(std::move(chosen.stored)),
          d_offset(file.offsets[channel].signal)
    {
    }

    const cphd_info& info() const override { return d_info; }
    const cphd_channel& channel() const override { return d_info.channels[d_channel]; }
    int64_t skipped_vectors() const override { return d_skipped; }

    std::string warning() const override
    {
        if (d_skipped == 0)
            return "";
        return fmt::format("skipped {} vector(s) with no signal or unusable parameters",
                           d_skipped);
    }

private:
    // Vectors that follow each other in the file take one read.
    void read_stored(size_t first, size_t count, unsigned char* out) const override
    {
        const auto bytes = static_cast<int64_t>(pulse_bytes());
        for (const size_t end = first + count; first < end;) {
            const int64_t number = d_vectors[first].number;
            int64_t run = 1;
            while (first + run < end && d_vectors[first + run].number == number + run)
                ++run;
            d_in.read({ d_offset + number * bytes, run * bytes }, out);
            first += run;
            out += run * bytes;
        }
    }

    file_bytes d_in;
    cphd_info d_info;
    size_t d_channel;
    int64_t d_skipped;
    std::vector<stored_vector> d_vectors;
    int64_t d_offset;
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

cphd_store::sptr open_channel(file_bytes in, const cphd_options& options)
{
    const path name = in.name();
    return naming_file(name, [&] {
        const metadata file = read_metadata(in);
        const int sign = options.phase_sign.value_or(file.info.phase_sign);
        validate_phase_sign(sign);
        const size_t channel = find_channel(file.info, options.channel);
        chosen_vectors chosen = choose_vectors(in, file, channel, options);
        return std::make_shared<signal_store>(
            std::move(in), file, channel, std::move(chosen), sign);
    });
}

} // namespace gr::sar::io::cphd

namespace gr::sar {

cphd_store::sptr cphd_store::make(const std::filesystem::path& path,
                                  const cphd_options& options)
{
    return io::cphd::open_channel(io::file_bytes(path), options);
}

} // namespace gr::sar

// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/range_compression/intake.h"

#include "core/range_compression/steps.h"
#include "core/require.h"

namespace gr::sar {
namespace {

float imaginary_scale_for(const range_options& options)
{
    const std::optional<waveform>& sent = options.waveform;
    if (sent && (sent->real || sent->kind == waveform_kind::impulse))
        return 0;
    return options.phase_sign > 0 ? -1 : 1;
}

std::string describe_fault(int fault)
{
    if (fault == silent_reference)
        return "its reference channel is silent or far too strong";
    if (fault == overflow)
        return "its profile is too large for single precision; scale the samples down";
    return fmt::format("sample {} is NaN or infinite", fault);
}

} // namespace

intake::intake(const range_options& options, work_queue& queue)
    : d_queue(queue), d_imaginary_scale(imaginary_scale_for(options))
{
}

void intake::begin(size_t rows, size_t samples)
{
    d_rows = { d_samples.reserve(d_queue, rows * samples), samples };
    d_faults.reserve(d_queue, rows);
    if (std::exchange(d_capacity, rows) != rows)
        d_reported =
            std::static_pointer_cast<int>(d_queue.allocate_on_host(rows * sizeof(int)));
}

void intake::load(const pulse_batch& batch, size_t first, size_t count, size_t row)
{
    require(!batch.device || (d_queue.on_gpu() && batch.device == d_queue.device()),
            "the samples are on GPU {}; use the cuda back end and that device",
            batch.device.value_or(0));
    const size_t pulse_bytes = batch.pulse_bytes();
    const auto* stored =
        static_cast<const unsigned char*>(batch.samples) + first * pulse_bytes;
    const sample_rows out{ d_rows[static_cast<int>(row)], d_rows.pitch };
    if (is_plain(batch.encoding) && batch.scalings.empty())
        return d_queue.copy(
            reinterpret_cast<unsigned char*>(out.first), stored, count * pulse_bytes);

    if (!d_queue.reaches(stored)) {
        unsigned char* copy = d_stored.reserve(d_queue, d_capacity * pulse_bytes);
        d_queue.copy(copy, stored, count * pulse_bytes);
        stored = copy;
    }
    const auto scalings = widen_step::scalings_of(batch, first, count);
    d_queue.run(
        static_cast<int>(count),
        widen_step{ batch.encoding,
                    stored,
                    pulse_bytes,
                    static_cast<int>(out.pitch),
                    scalings.empty() ? nullptr : d_scalings.upload(d_queue, scalings),
                    out });
}

sample_rows intake::screen(int rows)
{
    const auto samples = static_cast<int>(d_rows.pitch);
    d_queue.run(rows, screen_step{ d_rows, samples, d_imaginary_scale, faults() });
    return d_rows;
}

void intake::report(int rows) { d_queue.copy(d_reported.get(), faults(), rows); }

std::pair<int, std::string> intake::first_fault(const std::vector<pulse>& inputs)
{
    d_queue.wait();
    int row = 0;
    for (; row < static_cast<int>(inputs.size()); ++row)
        if (const int fault = d_reported.get()[row]; fault != no_fault)
            return {
                row, fmt::format("pulse {}: {}", inputs[row].index, describe_fault(fault))
            };
    return { row, "" };
}

} // namespace gr::sar

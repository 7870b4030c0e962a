// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/engines.h"
#include "core/backprojection/steps.h"
#include "core/beam.h"
#include "core/checks.h"
#include "core/factorized/factorizer.h"
#include "core/memory_limit.h"
#include "core/require.h"

#include <numeric>

namespace gr::sar {
namespace {

void validate(const backprojection_options& options)
{
    require(options.oversampling >= 1 &&
                options.oversampling <= backprojection_options::max_oversampling,
            "oversampling must be from 1 to {}, not {}",
            backprojection_options::max_oversampling,
            options.oversampling);
    beam::validate(options.beamwidth);
    require(options.block_pulses >= 0 &&
                options.block_pulses <= backprojection_options::max_block_pulses,
            "block_pulses must be from 0 (automatic) to {}, not {}",
            backprojection_options::max_block_pulses,
            options.block_pulses);

    require(options.error_goal >= backprojection_options::min_error_goal &&
                options.error_goal <= backprojection_options::max_error_goal,
            "the error goal must be from {} to {} dB, not {}; "
            "for more, use the direct method",
            backprojection_options::min_error_goal,
            backprojection_options::max_error_goal,
            options.error_goal);
    require(options.method != method::factorized ||
                options.precision == precision::automatic,
            "the factorized method needs the precision 'auto', not '{}'",
            name_of(options.precision));
}

} // namespace

std::unique_ptr<accumulator> accumulator::make(const grid& pixels,
                                               backprojection_options options,
                                               const std::shared_ptr<work_queue>& queue,
                                               const warning_handler& warn)
{
    validate(options);
    options.backend = queue->backend();
    const bp::engine_context context{
        pixels, bp::factorized::settled(pixels, options, warn), queue, warn
    };

    // The sum, and one copy of it for whoever reads it. The reference also sums in
    // double.
    const size_t bytes_per_pixel = (options.backend == backend::reference ? 32 : 16) +
                                   (pixels.points() ? sizeof(vec3) : 0);
    require_memory(static_cast<double>(bytes_per_pixel) *
                       static_cast<double>(pixels.size()),
                   fmt::format("an image of {}x{} pixels", pixels.cols(), pixels.rows()));

    if (options.backend == backend::reference)
        return bp::make_reference(context);
#ifdef SAR_WITH_CUDA
    if (options.backend == backend::cuda)
        return bp::make_cuda(context);
#endif
    return bp::make_cpu(context);
}

void accumulator::read(size_t first, size_t count, complex* out)
{
    d_queue->copy(out, sum() + first, count);
    d_queue->wait();
}

double accumulator::energy()
{
    std::vector<double> energies(divide_up(d_pixels, bp::energy_step::run));
    double* queued = d_energies.reserve(*d_queue, energies.size());
    d_queue->run(static_cast<int>(energies.size()),
                 bp::energy_step{ as_samples(sum()), d_pixels, queued });
    d_queue->copy(energies.data(), queued, energies.size());
    d_queue->wait();
    return std::accumulate(energies.begin(), energies.end(), 0.0);
}

void accumulator::accumulate(const pulse& described, const complex* profile, int bins)
{
    const complex* reached = profile;
    if (d_queue->on_gpu()) {
        d_queue->copy(d_uploaded.reserve(*d_queue, bins), profile, bins);
        reached = d_uploaded.data();
    }
    stage(described, reached, bins);
    gather();
    if (d_queue->keeps_reading(profile))
        d_queue->wait();
}

std::unique_ptr<backprojection_engine> backprojection_engine::make(
    const grid& pixels, backprojection_options options, const warning_handler& warn)
{
    return accumulator::make(
        pixels,
        options,
        work_queue::make(options.backend, options.device, options.threads),
        warn);
}

void backprojection_engine::add(const pulse& described,
                                const complex* profile,
                                size_t bins)
{
    collection shape;
    shape.samples = static_cast<int64_t>(bins);
    validate(shape);
    validate(described, profile, bins);
    accumulate(described, profile, static_cast<int>(bins));
}

} // namespace gr::sar

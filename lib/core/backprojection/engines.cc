// SPDX-License-Identifier: GPL-3.0-or-later

#include "core/backprojection/engines.h"
#include "core/backprojection/scene.h"
#include "core/beam.h"
#include "core/checks.h"
#include "core/factorized/factorizer.h"
#include "core/memory_limit.h"
#include "core/require.h"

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
    validate_threads(options.threads);
    require(options.error_goal >= backprojection_options::min_error_goal &&
                options.error_goal <= backprojection_options::max_error_goal,
            "the error goal must be from {} to {} dB, not {}; "
            "for more, use the direct method",
            backprojection_options::min_error_goal,
            backprojection_options::max_error_goal,
            options.error_goal);
    require(options.method == method::direct || options.precision == precision::automatic,
            "the factorized method needs the precision 'auto', not '{}'",
            name_of(options.precision));
}

} // namespace

std::unique_ptr<backprojection_engine> backprojection_engine::make(
    const grid& pixels, backprojection_options options, const warning_handler& warn)
{
    validate(options);
    options.backend = resolve(options.backend);
    if (options.method == method::factorized)
        options = bp::factorized::options_for(pixels, options, warn);
    // The sum, and one copy of it for whoever reads it. The reference sums in double.
    const size_t bytes_a_pixel = (options.backend == backend::reference ? 24 : 16) +
                                 bp::surface_bytes_a_pixel(pixels);
    require_memory(static_cast<double>(bytes_a_pixel) *
                       static_cast<double>(pixels.size()),
                   fmt::format("an image of {}x{} pixels", pixels.cols(), pixels.rows()));
    if (options.backend == backend::reference)
        return bp::make_reference(pixels, options);
#ifdef SAR_WITH_CUDA
    if (options.backend == backend::cuda)
        return bp::make_cuda(pixels, options, warn);
#endif
    return bp::make_cpu(pixels, options, warn);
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

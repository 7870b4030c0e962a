// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/backprojection/oversampler.h"
#include "core/backprojection/scene.h"
#include "core/backprojection/staged_pulse.h"

#include <vector>

namespace gr::sar::bp {

//! Pulses that go to the kernels together.
struct pulse_block {
    std::vector<staged_pulse> pulses;
    std::shared_ptr<const oversampler> filter;
    int coarse_samples = 0; //!< As staged
    int fine_samples = 0;   //!< After oversampling; the same samples if the factor is 1
    bool bistatic = false;
    bool gated = false;

    const staged_pulse& typical() const { return pulses[pulses.size() / 2]; }
};

//! What the CPU and CUDA back ends share: gathering pulses into blocks.
class staging_engine : public backprojection_engine
{
public:
    void move_to(const grid& pixels) override;

protected:
    staging_engine(const grid& pixels,
                   const backprojection_options& options,
                   int default_block_pulses,
                   warning_handler warn);

    const bp::scene& scene() const { return d_scene; }
    const backprojection_options& options() const { return d_options; }

    //! The samples that a block holds at most, unless a single pulse has more.
    int block_capacity() const { return d_options.block_pulses * d_pulse_allowance; }

    //! Makes room for whole blocks of pulses this long.
    void allow_pulses_of(int bins);

    //! Processes the pulses gathered so far.
    void flush();

private:
    //! Memory for the next block's samples, which stays in use until process().
    virtual complex* open_block(size_t capacity) = 0;
    virtual void process(const pulse_block& block) = 0;

    void accumulate(const pulse& described, const complex* profile, int bins) final;
    double spare_bins_for(const pulse& described);
    void warn_if_float_fails(const staged_pulse& staged, double farthest);

    bp::scene d_scene;
    backprojection_options d_options;
    oversampler_cache d_oversamplers;
    warning_handler d_warn;
    pulse_block d_block;
    complex* d_samples = nullptr;
    int d_pulse_allowance = 0;
};

} // namespace gr::sar::bp

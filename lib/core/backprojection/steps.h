// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the accumulator does outside its kernels. See core/lanes.h.

#include "core/draped_lattice.h"
#include "core/lanes.h"

namespace gr::sar::bp {

//! Copies part of each profile into a block, weighted and between zeros.
struct gather_step {
    struct part {
        const sample* from;
        int zeros_before;
        int count;
        int total;
        float weight;
        sample* to;
    };

    const part* parts;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const part own = parts[row];
        sample* const copied = own.to + own.zeros_before;
        lanes.each(0, own.zeros_before, [&](int k) { own.to[k] = {}; });
        lanes.each(0, own.count, [&](int k) {
            copied[k] = { own.weight * own.from[k].x, own.weight * own.from[k].y };
        });
        lanes.each(
            own.zeros_before + own.count, own.total, [&](int k) { own.to[k] = {}; });
    }
};

//! The energy of each run of pixels.
struct energy_step {
    static constexpr size_t run = 1 << 16;

    const sample* pixels;
    size_t count;
    double* energies;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        const sample* const own = pixels + row * run;
        const auto length = static_cast<int>(std::min(size_t{ run }, count - row * run));
        const double energy = lanes.sum(0, length, [&](int k) {
            return double{ own[k].x } * own[k].x + double{ own[k].y } * own[k].y;
        });
        if (lanes.is_first())
            energies[row] = energy;
    }
};

//! Tabulates a lattice's heights for a GPU's kernels.
struct heights_step {
    draped_lattice lattice;
    double base;
    double* heights;

    template <class Lanes>
    SAR_STEP void operator()(int row, Lanes lanes) const
    {
        lanes.each(0, lattice.cols, [&](int col) {
            heights[static_cast<size_t>(row) * lattice.cols + col] =
                lattice.position(row, col).z - base;
        });
    }
};

} // namespace gr::sar::bp

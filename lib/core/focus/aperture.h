// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/focus/steps.h"
#include "core/work_queue.h"

#include <gnuradio/sar/pulse_store.h>

#include <deque>

namespace gr::sar::focusing {

/*!
 * \brief The profiles that an estimate works on, in a queue's memory, and their
 * corrections.
 *
 * The first settled() have been passed on, so their corrections must stay. The others
 * are waiting.
 */
class aperture
{
public:
    using arrival = std::pair<pulse, const complex*>;

    aperture(work_queue& queue, int bins, double beamwidth);

    //! They start with the last correction.
    void add(const std::vector<arrival>& profiles);
    //! Settles the first \p count, and then forgets all but \p history settled ones.
    void settle(int count, int history);

    work_queue& queue() const { return d_queue; }
    int bins() const { return d_bins; }
    int size() const { return static_cast<int>(d_profiles.size()); }
    int settled() const { return d_settled; }
    int waiting() const { return size() - d_settled; }

    const pulse& logged(int n) const { return d_profiles[n].described; }
    pulse corrected(int n) const { return moved(logged(n), corrections[n]); }
    const complex* profile(int n) const;

    //! Midway between the antennas as they were logged.
    vec3 position(int n) const { return 0.5 * (logged(n).tx + logged(n).rx); }
    //! How the corrected pulse's range to \p point grows as its antennas move.
    vec3 look(int n, vec3 point) const;
    //! Radians of phase for a metre of range.
    double wavenumber(int n) const { return 4 * pi * logged(n).carrier / speed_of_light; }
    //! The range resolution, in metres.
    double cell() const;

    //! Queues the echoes at some points of the pulses from \p first on. The result says
    //! where they will be, until the next call.
    echo_step echoes(int first, const std::vector<vec3>& points, float scale, int placed);

    std::vector<vec3> corrections;

private:
    struct held {
        pulse described;
        const sample* bins;
        std::shared_ptr<void> slab;
    };

    void open_slab();

    work_queue& d_queue;
    int d_bins;
    double d_beamwidth;
    std::deque<held> d_profiles;
    int d_settled = 0;

    // A GPU stalls at each allocation, so profiles share slabs, which are used again.
    size_t d_slab_profiles;
    std::vector<std::shared_ptr<void>> d_slabs;
    std::shared_ptr<void> d_open_slab;
    size_t d_filled;

    work_array<const sample*> d_sources;
    work_array<placed_profile> d_placed;
    work_array<vec3> d_points;
    work_array<sample> d_echoes;
    work_array<echo_place> d_places;
};

} // namespace gr::sar::focusing

// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/sar/image.h>
#include <gnuradio/sar/pulse.h>

namespace gr::sar {

//! Enough of any number of pulses to fit their track, in a few kilobytes.
class aperture_log
{
public:
    //! \p scene is a point of the image.
    void add(const pulse& described, vec3 scene);

    aperture_log& operator+=(const aperture_log& other);

    int64_t pulses() const { return d_pulses; }

    //! None if the pulses lack times or a band, or their antennas are far apart.
    std::optional<aperture_info> fit(const geodetic& origin,
                                     std::optional<int64_t> epoch) const;

private:
    struct fix {
        double time;
        vec3 position;
    };

    std::vector<fix> d_fixes;
    fix d_first{ HUGE_VAL, {} };
    fix d_last{ -HUGE_VAL, {} };
    int64_t d_pulses = 0;
    int64_t d_stride = 1;
    std::array<double, 2> d_band_sums{};
    bool d_is_usable = true;
    bool d_is_timed = false;
};

} // namespace gr::sar

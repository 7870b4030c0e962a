// SPDX-License-Identifier: GPL-3.0-or-later

#include "bindings.h"
#include <gnuradio/sar/backprojection.h>
#include <gnuradio/sar/cphd.h>
#include <gnuradio/sar/image_file.h>
#include <gnuradio/sar/maps.h>
#include <gnuradio/sar/pulse_framing.h>
#include <gnuradio/sar/range_compression.h>
#include <gnuradio/sar/resampling.h>
#include <gnuradio/sar/susan.h>
#include <gnuradio/sar/track.h>

namespace gr::sar::bindings {
namespace {

template <class Enum>
py::tuple choices_of()
{
    return py::cast(names<Enum>::list);
}

} // namespace

// The command line and the radar description refuse a name before any block does.
void bind_names(py::module& m)
{
    m.attr("CHOICES") =
        py::dict("address_mode"_a = choices_of<address_mode>(),
                 "backend"_a = choices_of<backend>(),
                 "background_estimate"_a = choices_of<background_estimate>(),
                 "interpolation"_a = choices_of<interpolation>(),
                 "look"_a = choices_of<look>(),
                 "method"_a = choices_of<method>(),
                 "pixel_scale"_a = choices_of<pixel_scale>(),
                 "pixel_values"_a = choices_of<pixel_values>(),
                 "precision"_a = choices_of<precision>(),
                 "pulse_boundary"_a = choices_of<pulse_boundary>(),
                 "ramp"_a = choices_of<ramp>(),
                 "resampling_kernel"_a = choices_of<resampling_kernel>(),
                 "sync_edge"_a = choices_of<sync_edge>(),
                 "illumination"_a = choices_of<cphd_illumination>(),
                 "troposphere"_a = choices_of<troposphere>(),
                 "vertical_datum"_a = choices_of<vertical_datum>(),
                 "waveform_kind"_a = choices_of<waveform_kind>(),
                 "window"_a = choices_of<window>());
}

} // namespace gr::sar::bindings

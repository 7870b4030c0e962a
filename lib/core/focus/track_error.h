// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "core/focus/survey.h"

namespace gr::sar::focusing {

/*!
 * \brief Corrects the waiting pulses in three dimensions, by the phase histories of the
 * image's points.
 *
 * Returns whether there were points enough to try. The survey is up to date before, and
 * afterwards but for a last small change.
 */
bool focus_track(aperture& pulses, survey& image);

} // namespace gr::sar::focusing

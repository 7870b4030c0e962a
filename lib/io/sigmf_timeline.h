// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/capture.h"
#include "io/sigmf_meta.h"

namespace gr::sar::io {

/*!
 * \brief Finds the breaks in a recording, and the time after each.
 *
 * A count of samples is exact, while a datetime is rounded and often from the host's
 * clock. So global_index decides, unless it runs backwards or is a second off the
 * datetime. Without it, a datetime makes a break if its rounding cannot explain it. A
 * recording of a radio's own tags gets those back and no others.
 */
std::vector<capture_segment> segments_of(const sigmf_meta& meta);

} // namespace gr::sar::io

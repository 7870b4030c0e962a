// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <map>
#include <string>

namespace gr::sar {

/*!
 * \brief Facts that pass from a collection to its images, for whoever describes those.
 *
 * docs/streams.md lists the keys that gr-sar writes. Others are carried unchanged.
 */
using attributes = std::map<std::string, std::string>;

} // namespace gr::sar

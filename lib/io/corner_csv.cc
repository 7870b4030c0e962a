// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/corner_csv.h"
#include "core/susan/corner_position.h"

#include <fmt/format.h>

namespace gr::sar::io {

corner_csv::corner_csv(const path& name) : d_file(name)
{
    constexpr std::string_view heading = "frame,row,col,score,x,y,z\n";
    d_file.write(heading.data(), heading.size());
}

void corner_csv::add(const image_info& info, const std::vector<corner>& corners)
{
    for (const corner& found : corners) {
        const vec3 place = susan::position_of(found, info);
        const std::string line = fmt::format("{},{},{},{},{:.13g},{:.13g},{:.13g}\n",
                                             info.frame,
                                             found.row,
                                             found.col,
                                             found.score,
                                             place.x,
                                             place.y,
                                             place.z);
        d_file.write(line.data(), line.size());
    }
    d_file.publish();
}

} // namespace gr::sar::io

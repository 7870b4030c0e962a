// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/map_files.h"

namespace gr::sar {

grid map_grid(const map_area& area)
{
    if (area.dem.empty())
        return drape(area, nullptr);
    return drape(area, io::open_dem(area.dem, area.dem_datum).get());
}

} // namespace gr::sar

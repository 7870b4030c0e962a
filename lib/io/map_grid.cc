// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/map_files.h"

namespace gr::sar {

grid map_grid(const map_area& area)
{
    const auto ground =
        area.dem.empty() ? nullptr : io::open_dem(area.dem, area.dem_datum);
    const auto chosen =
        area.crs.empty() ? nullptr : io::open_projection(area.crs, area.center);
    return drape(area, ground.get(), chosen.get());
}

} // namespace gr::sar

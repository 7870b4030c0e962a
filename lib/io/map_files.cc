// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/map_files.h"
#include "core/require.h"

namespace gr::sar::io {

void require_gdal(const path& name)
{
    const std::string reason = gdal_unavailable_reason();
    require(reason.empty(),
            "{}: this kind of file needs GDAL, but {}",
            name.string(),
            reason);
}

std::vector<path> gis_files_of(const path& name)
{
    std::vector<path> files;
    for (const path& each : names_of(name))
        for (const char* ending : { ".aux.xml", ".ovr" })
            files.push_back(path(each) += ending);
    return files;
}

path envi_header_of(const path& name) { return path(name) += ".hdr"; }

} // namespace gr::sar::io

#ifndef SAR_WITH_GDAL
namespace gr::sar {

std::string gdal_unavailable_reason()
{
    return "gr-sar was built without it; install libgdal-dev and build again with "
           "ENABLE_GDAL=ON";
}

std::unique_ptr<io::raster_reader> io::open_with_gdal(const path& name,
                                                      const load_options& /*options*/)
{
    require_readable(name); // A missing file is the better thing to report
    require_gdal(name);
    return nullptr;
}

std::vector<io::path> io::files_behind(const path& name) { return { name }; }

void io::write_geotiff(const path& name,
                       const image& /*formed*/,
                       const save_options& /*options*/,
                       const row_source& /*rows*/)
{
    require_gdal(name);
}

void io::write_envi(const path& name,
                    const image& /*formed*/,
                    const save_options& /*options*/,
                    const row_source& /*rows*/)
{
    require_gdal(name);
}

std::unique_ptr<terrain> io::open_dem(const path& name,
                                      std::optional<vertical_datum> /*datum*/)
{
    require_gdal(name);
    return nullptr;
}

std::unique_ptr<projection> io::open_projection(const std::string& crs,
                                                std::array<double, 2> /*center*/)
{
    refuse("the CRS {} needs GDAL, but {}", crs, gdal_unavailable_reason());
}

} // namespace gr::sar
#endif

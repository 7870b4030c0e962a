// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/gdal/library.h"
#include "io/map_files.h"

#include <pugixml.hpp>

#include <climits>
#include <regex>
#include <set>

namespace gr::sar::io {
namespace gdal {
namespace {

//! GDAL lists no file for a source such as DERIVED_SUBDATASET:PHASE:a.tif or
//! vrt://a.tif?bands=2, so any part of such a name may be one.
std::vector<path> named_inside_sources(const char* vrt, const path& folder)
{
    pugi::xml_document document;
    document.load_string(vrt);
    const std::regex part(R"((?:^vrt://|:"?)([^:"?]+))");
    std::vector<path> names;
    for (const auto& source : document.select_nodes("//SourceFilename|//SourceDataset")) {
        const std::string text = source.node().child_value();
        if (text.size() > PATH_MAX) // The search recurses for each letter.
            continue;
        for (std::sregex_iterator each(text.begin(), text.end(), part), end; each != end;
             ++each)
            names.insert(names.end(), { each->str(1), folder / each->str(1) });
    }
    return names;
}

std::vector<path> listed_by(const path& name)
{
    const error_trap quiet(name);
    const dataset opened(api().GDALOpenEx(
        absolute(name).c_str(), GDAL_OF_RASTER, nullptr, nullptr, nullptr));
    if (!opened)
        return {};
    std::vector<path> names;
    if (CSLConstList vrt = api().GDALGetMetadata(opened.get(), "xml:VRT"); vrt && *vrt)
        names = named_inside_sources(*vrt, name.parent_path());
    const std::unique_ptr<char*, void (*)(char**)> files(
        api().GDALGetFileList(opened.get()), api().CSLDestroy);
    for (char** each = files.get(); each && *each; ++each)
        names.emplace_back(*each);
    return names;
}

} // namespace
} // namespace gdal

std::vector<path> files_behind(const path& name)
{
    std::vector<path> found{ name };
    std::error_code ignored;
    if (!is_regular_file(name, ignored) || !gdal_unavailable_reason().empty())
        return found;
    std::set<path> seen{ canonical(name, ignored) }; // A VRT may lead back to itself.
    for (size_t i = 0; i < found.size(); ++i) {
        // A mosaic may have thousands of tiles, and a GeoTIFF holds its own pixels.
        if (i > 0 && extension_of(found[i]) == ".tif")
            continue;
        for (const path& each : gdal::listed_by(found[i]))
            if (is_regular_file(each, ignored) &&
                seen.insert(canonical(each, ignored)).second)
                found.push_back(each);
    }
    return found;
}

} // namespace gr::sar::io

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/gdal/vertical.h"
#include "io/map_files.h"

#include <boost/algorithm/string.hpp>

#include <regex>

namespace gr::sar::io::gdal {
namespace {

constexpr auto above_egm96 = "EPSG:4326+5773";
constexpr auto above_egm2008 = "EPSG:4326+3855";

//! By a name such as "ft", "US survey foot" or "centimeters above sea level".
std::optional<double> metres_in(const std::string& unit)
{
    const std::pair<const char*, double> units[]{
        { "survey|ftus|us[-_ ]?(ft|foot|feet)|f(oo|ee)?t[-_ ]us", 1200.0 / 3937 },
        { "ft|foot|feet", 0.3048 },
        { "m|met(er|re)s?", 1 },
        { "dm|decimet(er|re)s?", 0.1 },
        { "cm|centimet(er|re)s?", 0.01 },
        { "mm|millimet(er|re)s?", 0.001 },
        { "km|kilomet(er|re)s?", 1000 },
        { "yd|yards?", 0.9144 },
        { "fath|fathoms?", 1.8288 },
    };
    const std::string words = boost::to_lower_copy(unit.substr(0, 100));
    for (const auto& [names, metres] : units)
        if (std::regex_search(words,
                              std::regex(fmt::format("(^|[^a-z])({})($|[^a-z])", names))))
            return metres;
    return {};
}

//! What one file says. A datum that is empty is the ellipsoid.
struct stated_heights {
    std::optional<std::string> compound;
    std::optional<double> metres;

    explicit stated_heights(const band_reader& file)
    {
        metres = metres_in(file.unit().empty() ? file.metadata("units") : file.unit());
        const crs_handle crs = parse_crs(file.crs());
        if (!crs || api().OSRGetAxesCount(crs.get()) < 3)
            return;
        compound = "";
        if (api().OSRIsCompound(crs.get()) == 0)
            return;
        OGRAxisOrientation way = OAO_Up;
        api().OSRGetAxis(crs.get(), nullptr, 2, &way);
        metres = metres.value_or(
                     api().OSRGetTargetLinearUnits(crs.get(), "VERT_CS", nullptr)) *
                 (way == OAO_Down ? -1 : 1);

        const char* datum = api().OSRGetAttrValue(crs.get(), "VERT_DATUM", 0);
        const std::string name = boost::to_lower_copy(std::string(datum ? datum : "?"));
        const bool has_grid = boost::contains(file.crs(), "PROJ4_GRIDS");
        if (name == "mean sea level" && !has_grid)
            compound = above_egm96; // PROJ has no geoid by that name.
        else if (has_grid || !(name == "unknown" || boost::contains(name, "ellipsoid")))
            compound = file.crs();
    }
};

//! A mosaic drops much of what its tiles say of their heights.
std::optional<stated_heights> stated_by_first_tile(const path& mosaic)
{
    const std::vector<path> files = files_behind(mosaic);
    for (auto file = files.begin() + 1; file != files.end(); ++file) {
        try {
            return stated_heights(*open_heights(*file));
        } catch (const std::invalid_argument&) {
            continue; // A header, or raw pixels
        }
    }
    return {};
}

} // namespace

std::unique_ptr<band_reader> open_heights(const path& name)
{
    require_readable(name);
    require_gdal(name);
    const scoped_option geotiff("GTIFF_REPORT_COMPD_CS", "YES");
    const scoped_option srtm_and_dted("REPORT_COMPD_CS", "YES");
    return std::make_unique<band_reader>(name, load_options());
}

vertical_reference::vertical_reference(path name,
                                       const band_reader& dem,
                                       std::optional<vertical_datum> given)
    : d_name(std::move(name))
{
    const error_trap quiet(d_name);
    stated_heights stated(dem);
    if (!stated.compound && extension_of(d_name) == ".vrt" && !dem.alters_sources()) {
        if (const auto tile = stated_by_first_tile(d_name)) {
            stated.compound = tile->compound;
            stated.metres = stated.metres ? stated.metres : tile->metres;
        }
    }
    d_metres = stated.metres.value_or(1);
    if (!given)
        d_compound = stated.compound.value_or("");
    else if (given != vertical_datum::ellipsoid)
        d_compound = given == vertical_datum::egm96 ? above_egm96 : above_egm2008;
}

std::vector<double>
vertical_reference::datum_heights(const std::vector<vec3>& places) const
{
    std::vector<double> heights(places.size());
    if (d_compound.empty())
        return heights;
    const error_trap quiet(d_name);
    const crs_handle compound = parse_crs(d_compound);
    const crs_handle level = parse_crs(d_compound);
    api().OSRDemoteTo2D(level.get(), nullptr);
    const std::vector<vec3> raised =
        convert(convert(places, parse_crs("EPSG:4326").get(), level.get()),
                compound.get(),
                parse_crs("EPSG:4979").get(),
                /*may_guess=*/false);
    std::transform(
        raised.begin(), raised.end(), heights.begin(), [](vec3 at) { return at.z; });
    // A geoid that is optional and missing leaves heights as they are.
    require(
        std::any_of(heights.begin(), heights.end(), [](double h) { return h != 0; }),
        "{}: PROJ lacks the geoid of its heights ({}); install that from proj-data or "
        "with projsync, or give the DEM's datum: egm96 is within a few metres of any sea "
        "level, and ellipsoid takes the geoid's height as the height",
        d_name.string(),
        api().OSRGetName(compound.get()));
    return heights;
}

} // namespace gr::sar::io::gdal

// SPDX-License-Identifier: GPL-3.0-or-later

#include "io/gdal/library.h"
#include "core/require.h"
#include "io/map_files.h"

#include <dlfcn.h>

#include <algorithm>
#include <regex>

namespace gr::sar::io::gdal {
namespace {

struct loaded_library {
    functions table{};
    std::string failure;
};

loaded_library load_library()
{
    // The release whose headers these are: GDAL 3.N is libgdal.so.(26 + N).
    const std::string soname = fmt::format("libgdal.so.{}", 26 + GDAL_VERSION_MINOR);
    void* library = dlopen(soname.c_str(), RTLD_LAZY);
    if (!library)
        library = dlopen("libgdal.so", RTLD_LAZY);
    loaded_library loaded;
    const auto find = [&](auto& function, const char* name) {
        void* address = library ? dlsym(library, name) : nullptr;
        function = reinterpret_cast<std::decay_t<decltype(function)>>(address);
        if (!address && loaded.failure.empty())
            loaded.failure = fmt::format(
                "it did not load ({}); install GDAL {}", dlerror(), GDAL_RELEASE_NAME);
    };
#define SAR_GDAL_FIND(name) find(loaded.table.name, #name);
    SAR_GDAL_FUNCTIONS(SAR_GDAL_FIND)
#undef SAR_GDAL_FIND
    if (loaded.failure.empty())
        loaded.table.GDALAllRegister();
    return loaded;
}

const loaded_library& library()
{
    static const loaded_library loaded = load_library();
    return loaded;
}

} // namespace

const functions& api() { return library().table; }

error_trap::error_trap(path name) : d_name(std::move(name))
{
    require_gdal(d_name);
    const auto record = [](CPLErr level, CPLErrorNum /*number*/, const char* message) {
        auto& cause = *static_cast<std::string*>(api().CPLGetErrorHandlerUserData());
        if (level >= CE_Failure && cause.empty()) {
            cause = message;
            std::replace(cause.begin(), cause.end(), '\n', ' ');
        }
    };
    api().CPLPushErrorHandlerEx(record, &d_cause);
}

error_trap::~error_trap() { api().CPLPopErrorHandler(); }

std::string error_trap::report(std::string_view problem, std::string_view remedy) const
{
    const std::string cause = is_clear() ? "" : " (" + d_cause + ")";
    return fmt::format("{}: {}{}; {}", d_name.string(), problem, cause, remedy);
}

void error_trap::check(bool worked,
                       std::string_view problem,
                       std::string_view remedy) const
{
    if (!worked)
        refuse("{}", report(problem, remedy));
}

crs_handle parse_crs(std::string text)
{
    crs_handle crs(api().OSRNewSpatialReference(nullptr));
    char* unread = text.data();
    OGRErr error = OGRERR_NONE;
    // Left to guess, GDAL would take a sidecar's text for a file or a URL to fetch.
    if (std::regex_match(text,
                         std::regex(R"(EPSG:\d{1,9}(\+\d{1,9})?)", std::regex::icase)))
        error = api().OSRSetFromUserInput(crs.get(), unread);
    else if (text[0] == '+')
        error = api().OSRImportFromProj4(crs.get(), unread);
    else
        error = api().OSRImportFromWkt(crs.get(), &unread);
    if (error != OGRERR_NONE)
        return nullptr;
    api().OSRSetAxisMappingStrategy(crs.get(), OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

std::vector<vec3> convert(std::vector<vec3> points, void* from, void* to, bool may_guess)
{
    if (!from || !to)
        return {};
    auto* options = api().OCTNewCoordinateTransformationOptions();
    api().OCTCoordinateTransformationOptionsSetBallparkAllowed(options,
                                                               may_guess ? 1 : 0);
    const std::unique_ptr<void, decltype(api().OCTDestroyCoordinateTransformation)> way(
        api().OCTNewCoordinateTransformationEx(from, to, options),
        api().OCTDestroyCoordinateTransformation);
    api().OCTDestroyCoordinateTransformationOptions(options);

    const size_t count = points.size();
    std::vector<double> x(count);
    std::vector<double> y(count);
    std::vector<double> z(count);
    for (size_t n = 0; n < count; ++n)
        std::tie(x[n], y[n], z[n]) = std::tie(points[n].x, points[n].y, points[n].z);
    if (!way ||
        api().OCTTransform(
            way.get(), static_cast<int>(count), x.data(), y.data(), z.data()) == 0)
        return {};
    for (size_t n = 0; n < count; ++n)
        points[n] = { x[n], y[n], z[n] };
    return std::all_of(points.begin(), points.end(), is_finite) ? points
                                                                : std::vector<vec3>();
}

} // namespace gr::sar::io::gdal

std::string gr::sar::gdal_unavailable_reason() { return io::gdal::library().failure; }

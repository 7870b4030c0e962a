// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// GDAL is loaded when it is first needed. Linked in the usual way, its hundred libraries
// would slow the start of every program that uses gr-sar by half.

#include "io/files.h"

#include <gnuradio/sar/types.h>

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

namespace gr::sar::io::gdal {

// clang-format off
#define SAR_GDAL_FUNCTIONS(each) \
    each(CPLGetErrorHandlerUserData) each(CPLPopErrorHandler) each(CPLPushErrorHandlerEx) \
    each(CPLSetThreadLocalConfigOption) each(GDALAllRegister) each(GDALBuildOverviews) \
    each(GDALClose) each(GDALCreate) each(GDALDataTypeIsComplex) each(GDALFlushCache) \
    each(CSLDestroy) each(GDALGetDataTypeSizeBytes) each(GDALGetFileList) \
    each(GDALGetBlockSize) each(GDALGetDriverByName) each(GDALGetGeoTransform) \
    each(GDALGetMetadata) each(GDALGetMetadataItem) each(GDALGetProjectionRef) \
    each(GDALGetRasterBand) each(GDALGetRasterCount) each(GDALGetRasterDataType) \
    each(GDALGetRasterNoDataValue) each(GDALGetRasterOffset) each(GDALGetRasterScale) \
    each(GDALGetRasterUnitType) each(GDALGetRasterXSize) each(GDALGetRasterYSize) \
    each(GDALInvGeoTransform) each(GDALOpenEx) each(GDALRasterIOEx) \
    each(GDALGetCacheMax64) each(GDALSetCacheMax64) \
    each(GDALSetDescription) each(GDALSetGeoTransform) each(GDALSetMetadataItem) \
    each(GDALSetRasterNoDataValue) each(GDALSetSpatialRef) \
    each(OCTDestroyCoordinateTransformation) each(OCTNewCoordinateTransformationEx) \
    each(OCTCoordinateTransformationOptionsSetBallparkAllowed) \
    each(OCTDestroyCoordinateTransformationOptions) \
    each(OCTNewCoordinateTransformationOptions) each(OSRDemoteTo2D) each(OSRGetAttrValue) \
    each(OSRGetAxesCount) each(OSRGetAxis) each(OSRGetLinearUnits) \
    each(OSRGetAngularUnits) each(OSRGetTargetLinearUnits) \
    each(OCTTransform) each(OSRGetName) each(OSRImportFromProj4) each(OSRImportFromWkt) \
    each(OSRIsCompound) each(OSRIsGeographic) each(OSRIsProjected) \
    each(OSRNewSpatialReference) each(OSRRelease) each(OSRSetAxisMappingStrategy) \
    each(OSRSetFromUserInput) each(OSRSetProjCS)
// clang-format on

struct functions {
#define SAR_GDAL_MEMBER(name) decltype(&::name) name; // NOLINT(*-macro-parentheses)
    SAR_GDAL_FUNCTIONS(SAR_GDAL_MEMBER)
#undef SAR_GDAL_MEMBER
};

//! Only once require_gdal() has passed.
const functions& api();

//! While it lives, this thread's GDAL prints nothing, and its failures come here.
class error_trap
{
public:
    explicit error_trap(path name);
    ~error_trap();
    error_trap(const error_trap&) = delete;
    error_trap& operator=(const error_trap&) = delete;

    //! One line with the file's name and GDAL's first complaint.
    std::string report(std::string_view problem, std::string_view remedy) const;

    //! Refuses with that, unless it \p worked.
    void check(bool worked, std::string_view problem, std::string_view remedy) const;
    bool is_clear() const { return d_cause.empty(); }

private:
    path d_name;
    std::string d_cause;
};

//! One of GDAL's configuration options, for this thread and while this lives.
class scoped_option
{
public:
    scoped_option(const char* key, const char* value) : d_key(key)
    {
        api().CPLSetThreadLocalConfigOption(key, value);
    }
    ~scoped_option() { api().CPLSetThreadLocalConfigOption(d_key, nullptr); }
    scoped_option(const scoped_option&) = delete;
    scoped_option& operator=(const scoped_option&) = delete;

private:
    const char* d_key;
};

struct dataset_closer {
    void operator()(void* opened) const { api().GDALClose(opened); }
};
using dataset = std::unique_ptr<void, dataset_closer>;

struct crs_releaser {
    void operator()(void* held) const { api().OSRRelease(held); }
};
using crs_handle = std::unique_ptr<void, crs_releaser>;

//! From a PROJ string, an EPSG code or WKT, with east before north. Null if it is none.
crs_handle parse_crs(std::string text);

//! From one CRS to another, or nothing if PROJ cannot. Where it lacks a grid, it takes
//! two datums for the same only if it \p may_guess.
std::vector<vec3>
convert(std::vector<vec3> points, void* from, void* to, bool may_guess = true);

} // namespace gr::sar::io::gdal

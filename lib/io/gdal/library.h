// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// GDAL is loaded when it is first needed. Linked in the usual way, its hundred libraries
// would slow the start of every program that uses gr-sar by half.

#include "io/files.h"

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
    each(OCTDestroyCoordinateTransformation) each(OCTNewCoordinateTransformation) \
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

} // namespace gr::sar::io::gdal

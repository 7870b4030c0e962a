# SPDX-License-Identifier: GPL-3.0-or-later
# File formats. They do not link GNU Radio.
find_package(nlohmann_json 3.9 REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET GLOBAL matio)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile)
if(ENABLE_GDAL)
    pkg_check_modules(gdal IMPORTED_TARGET GLOBAL gdal)
endif()
if(ENABLE_GDAL AND gdal_FOUND)
    set(SAR_WITH_GDAL ON)
endif()

add_library(sar_io OBJECT)
sar_add_source_tree(sar_io)
target_link_libraries(sar_io PUBLIC sar_core nlohmann_json::nlohmann_json PNG::PNG PkgConfig::matio
                                    PkgConfig::sndfile pugixml::pugixml)
if(SAR_WITH_GDAL)
    target_compile_definitions(sar_io PUBLIC SAR_WITH_GDAL)
    target_link_libraries(sar_io PUBLIC PkgConfig::gdal)
endif()

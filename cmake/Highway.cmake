# SPDX-License-Identifier: GPL-3.0-or-later
# Makes the target sar_highway: the system's Highway, or where it has none, as on Ubuntu 22.04 and
# JetPack 6, one built from its makers' source.
add_library(sar_highway INTERFACE)
pkg_check_modules(highway IMPORTED_TARGET GLOBAL libhwy>=1.0.3)
if(highway_FOUND)
    target_link_libraries(sar_highway INTERFACE PkgConfig::highway)
else()
    message(NOTICE "gr-sar downloads Highway, as libhwy 1.0.3 or later is not installed")
    foreach(part CONTRIB EXAMPLES INSTALL TESTS)
        set(HWY_ENABLE_${part} OFF CACHE BOOL "")
    endforeach()
    set(HWY_FORCE_STATIC_LIBS ON CACHE BOOL "")
    include(FetchContent)
    FetchContent_Declare(highway GIT_REPOSITORY https://github.com/google/highway.git
                         GIT_TAG ba0900a4957b929390ab73827235557959234fea) # 1.0.7
    FetchContent_MakeAvailable(highway)
    set_property(DIRECTORY ${highway_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
    target_link_libraries(sar_highway INTERFACE hwy)
    target_include_directories(sar_highway SYSTEM INTERFACE ${highway_SOURCE_DIR})
endif()

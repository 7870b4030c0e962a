# SPDX-License-Identifier: GPL-3.0-or-later
# File formats. They do not link GNU Radio.
find_package(nlohmann_json 3.9 REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET GLOBAL matio)

add_library(sar_io OBJECT files.cc gotcha.cc image_file.cc mat_file.cc npy.cc picture.cc sidecar.cc)
target_link_libraries(sar_io PUBLIC sar_core nlohmann_json::nlohmann_json PNG::PNG PkgConfig::matio)

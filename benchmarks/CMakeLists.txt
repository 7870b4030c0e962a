# SPDX-License-Identifier: GPL-3.0-or-later
# `./dev bench` runs the package sar_bench from the build tree. It is not installed.
set(bench_package ${PROJECT_BINARY_DIR}/test_modules/sar_bench)
file(MAKE_DIRECTORY ${bench_package})
file(GLOB modules CONFIGURE_DEPENDS sar_bench/*.py)
foreach(module IN LISTS modules)
    get_filename_component(name ${module} NAME)
    file(CREATE_LINK ${module} ${bench_package}/${name} SYMBOLIC)
endforeach()

add_custom_target(sar_bench DEPENDS sar_python)
if(SAR_WITH_CUDA)
    find_package(pybind11 REQUIRED)
    pybind11_add_module(resident NO_EXTRAS resident.cc)
    target_link_libraries(resident PRIVATE sar_core)
    set_target_properties(resident PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${bench_package})
    add_dependencies(sar_bench resident)
endif()

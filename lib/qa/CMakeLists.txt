# SPDX-License-Identifier: GPL-3.0-or-later
# One program holds every suite. qa_NAME.cc registers the suite NAME, and NAME_cuda if it
# has tests for the GPU.
find_package(PkgConfig REQUIRED)
pkg_check_modules(cppunit REQUIRED IMPORTED_TARGET cppunit)

file(GLOB suites CONFIGURE_DEPENDS qa_*.cc)
add_executable(qa_sar)
sar_add_sources(qa_sar .)
# The objects, not the library, so that tests reach what it does not export.
target_link_libraries(qa_sar PRIVATE sar_blocks sar_io sar_core PkgConfig::cppunit)

foreach(source IN LISTS suites)
    get_filename_component(name ${source} NAME_WE)
    string(REGEX REPLACE "^qa_" "" suite ${name})
    sar_add_test(cpp_${suite} qa_sar ${suite})
    file(STRINGS ${source} has_cuda_suite REGEX "\"${suite}_cuda\"")
    if(has_cuda_suite)
        sar_add_test(cpp_${suite}_cuda qa_sar ${suite}_cuda)
    endif()
endforeach()

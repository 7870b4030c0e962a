# SPDX-License-Identifier: GPL-3.0-or-later
# These are written by hand.
find_package(pybind11 REQUIRED)
pybind11_add_module(sar_python NO_EXTRAS)
sar_add_sources(sar_python .)
target_link_libraries(sar_python PRIVATE gnuradio-sar)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
target_include_directories(sar_python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_compile_definitions(sar_python PRIVATE SAR_VERSION="${PROJECT_VERSION}")
# Modules share types only if they agree on pybind11's ABI tag, which some GNU Radios blank.
file(STRINGS ${Gnuradio_DIR}/GrPybind.cmake blanks_abi REGEX "PYBIND11_BUILD_ABI=\"\"")
if(blanks_abi)
    target_compile_definitions(sar_python PRIVATE PYBIND11_COMPILER_TYPE="" PYBIND11_BUILD_ABI="")
endif()
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_PREFIX}/${install_package} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(
    sar_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${build_package}
                          INSTALL_RPATH "$ORIGIN/${to_library}")
install(TARGETS sar_python DESTINATION ${install_package})
# Nothing here is hot, and optimising it would double the build.
target_compile_options(sar_python PRIVATE -O1)

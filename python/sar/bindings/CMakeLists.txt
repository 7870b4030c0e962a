# SPDX-License-Identifier: GPL-3.0-or-later
# Written by hand, and compiled as one because the headers take most of the time.
find_package(pybind11 REQUIRED)
pybind11_add_module(
    sar_python NO_EXTRAS
    backprojection_python.cc
    backprojector_python.cc
    gotcha_source_python.cc
    grid_python.cc
    image_collector_python.cc
    image_python.cc
    image_sink_python.cc
    pulse_python.cc
    pulse_source_python.cc
    python_bindings.cc
    range_ingest_python.cc
    simulator_source_python.cc
    stream_block_python.cc)
target_link_libraries(sar_python PRIVATE gnuradio-sar)
target_compile_definitions(sar_python PRIVATE SAR_VERSION="${PROJECT_VERSION}")
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_PREFIX}/${install_package} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(
    sar_python PROPERTIES UNITY_BUILD ON LIBRARY_OUTPUT_DIRECTORY ${build_package}
                          INSTALL_RPATH "$ORIGIN/${to_library}")
install(TARGETS sar_python DESTINATION ${install_package})

# SPDX-License-Identifier: GPL-3.0-or-later
option(ENABLE_UNITY "Compile each folder's sources as one" ON)

# Adds the sources in some folders to a target. Those that need the CUDA Toolkit are named
# cuda*.cc or *.cu, or are in a folder named gpu. Those that need GDAL are in one named gdal.
#
# Headers take far longer to parse, and to lint, than our sources, so each call's sources
# compile as one. A source with options of its own stays apart.
function(sar_add_sources target)
    list(TRANSFORM ARGN APPEND /*.cc OUTPUT_VARIABLE cxx_patterns)
    list(TRANSFORM ARGN APPEND /*.cu OUTPUT_VARIABLE cuda_patterns)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${cxx_patterns}
         ${cuda_patterns})
    if(NOT SAR_WITH_CUDA)
        list(FILTER sources EXCLUDE REGEX "(^|/)(gpu/|cuda[^/]*$)|[.]cu$")
    endif()
    if(NOT SAR_WITH_GDAL)
        list(FILTER sources EXCLUDE REGEX "^gdal/")
    endif()
    target_sources(${target} PRIVATE ${sources})

    list(FILTER sources INCLUDE REGEX "[.]cc$")
    string(MAKE_C_IDENTIFIER ${ARGV1} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${ENABLE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Adds this folder and each folder in it.
function(sar_add_source_tree target)
    file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
    list(FILTER folders EXCLUDE REGEX "[.]")
    foreach(folder . ${folders})
        sar_add_sources(${target} ${folder})
    endforeach()
endfunction()

# SPDX-License-Identifier: GPL-3.0-or-later
include(GrTest)
set(SAR_TEST_SECONDS 300 CACHE STRING "How long one test may take")

# A test that cannot run here, for want of a GPU or data, exits with 77.
function(sar_add_test name)
    gr_add_test(${name} ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${SAR_TEST_SECONDS} SKIP_RETURN_CODE 77)
    # Tests run side by side, and threads that spin would starve each other.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

add_subdirectory(cpp)
# It sees only what a user does: the public headers and the library.
add_executable(release_1 project/release_1.cc project/release_1_subclasses.cc)
target_link_libraries(release_1 PRIVATE gnuradio-sar)
if(NOT ENABLE_PYTHON)
    return()
endif()

# Beside the build tree's package, a test in any folder finds it, even when run as a script.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/qa_support.py
     ${PROJECT_BINARY_DIR}/test_modules/qa_support.py SYMBOLIC)

set(GR_TEST_ENVIRONS GRC_BLOCKS_PATH=\"${PROJECT_SOURCE_DIR}/grc\"
                     SAR_BUILD_DIR=\"${PROJECT_BINARY_DIR}\")
file(GLOB tests CONFIGURE_DEPENDS */qa_*.py)
foreach(test IN LISTS tests)
    get_filename_component(name ${test} NAME_WE)
    sar_add_test(${name} ${PYTHON_EXECUTABLE} -B \"${test}\")
    file(STRINGS ${test} uses_backends REGEX "qa.BackendCase")
    if(uses_backends)
        sar_add_test(${name}_cuda ${PYTHON_EXECUTABLE} -B \"${test}\" --cuda)
    endif()
endforeach()

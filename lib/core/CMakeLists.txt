# SPDX-License-Identifier: GPL-3.0-or-later
# The engines. They do not link GNU Radio.
find_package(Boost REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET GLOBAL fftw3f)
pkg_check_modules(geographiclib REQUIRED IMPORTED_TARGET GLOBAL geographiclib)
include(${PROJECT_SOURCE_DIR}/cmake/Highway.cmake)
find_library(FFTW_THREADS fftw3f_threads HINTS ${fftw_LIBRARY_DIRS} REQUIRED)

add_library(sar_core OBJECT)
sar_add_source_tree(sar_core)
target_include_directories(sar_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(sar_core PUBLIC Boost::headers fmt::fmt OpenMP::OpenMP_CXX sar_highway
                                      PkgConfig::geographiclib PkgConfig::fftw ${FFTW_THREADS})
target_link_libraries(sar_core PRIVATE Eigen3::Eigen)

# These let square roots and selections vectorise. Neither changes a result.
target_compile_options(sar_core PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
# The kernels need vectors whose length is known when they are compiled.
target_compile_definitions(sar_core PUBLIC "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
# Float-float arithmetic relies on every operation being rounded as it is written.
set_source_files_properties(backprojection/cpu_scalar.cc PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
file(GLOB simd_sources */*_simd.cc)
set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

if(SAR_WITH_CUDA)
    target_compile_definitions(sar_core PUBLIC SAR_WITH_CUDA)
    target_compile_options(sar_core PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
    # A position on the edge between two pixels must round as it does on the host.
    set_source_files_properties(resampling/cuda_steps.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
    # The static runtime looks for the driver only when asked, so this loads without one.
    target_link_libraries(sar_core PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
    # cuFFT is loaded by name, from the system's folders or this toolkit's.
    target_link_options(sar_core PUBLIC "LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}")
else()
    target_compile_definitions(sar_core PRIVATE "SAR_WITHOUT_CUDA_REASON=\"${SAR_WITHOUT_CUDA_REASON}\"")
endif()

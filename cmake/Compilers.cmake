# SPDX-License-Identifier: GPL-3.0-or-later
# Warnings, and CUDA if it is there. Sets SAR_WITH_CUDA.

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
if(ENABLE_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                        "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

set(SAR_WITH_CUDA OFF)
set(SAR_WITHOUT_CUDA_REASON "ENABLE_CUDA is off")
if(ENABLE_CUDA)
    include(${CMAKE_CURRENT_LIST_DIR}/ChooseCuda.cmake)
    sar_choose_cuda(CMAKE_CUDA_ARCHITECTURES SAR_WITHOUT_CUDA_REASON)
endif()
if(SAR_WITHOUT_CUDA_REASON)
    message(STATUS "gr-sar builds its CPU back ends only, as ${SAR_WITHOUT_CUDA_REASON}")
else()
    message(STATUS "gr-sar builds its CUDA back ends for ${CMAKE_CUDA_ARCHITECTURES}")
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    set(CMAKE_CUDA_STANDARD 17)
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    set(SAR_WITH_CUDA ON)
endif()

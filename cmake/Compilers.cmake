# SPDX-License-Identifier: GPL-3.0-or-later
# Warnings, and CUDA if it is there. Sets SAR_WITH_CUDA.

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
if(ENABLE_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                        "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

set(SAR_WITH_CUDA OFF)
if(ENABLE_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda
                 PATH_SUFFIXES bin)
    if(NOT CMAKE_CUDA_COMPILER)
        unset(CMAKE_CUDA_COMPILER CACHE) # so that a toolkit installed later is found
    endif()
endif()
if(ENABLE_CUDA AND CMAKE_CUDA_COMPILER)
    if(ENABLE_ALL_GPUS)
        # Turing to Blackwell and Jetson Orin, as far as this toolkit knows them. Hopper's PTX
        # serves every later GPU.
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
        set(CMAKE_CUDA_ARCHITECTURES 90-virtual)
        foreach(architecture 75 80 86 87 90 100 120)
            if(known MATCHES "sm_${architecture}")
                list(APPEND CMAKE_CUDA_ARCHITECTURES ${architecture}-real)
            endif()
        endforeach()
    elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
        if(no_gpu)
            # Hopper's own code, and PTX that the driver compiles for Turing and later.
            set(architectures "75-virtual;90-real")
        else()
            set(architectures native)
        endif()
        set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPUs to compile for")
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit 12 REQUIRED)
    set(CMAKE_CUDA_STANDARD 17)
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    set(SAR_WITH_CUDA ON)
endif()
message(STATUS "gr-sar CUDA back ends: ${SAR_WITH_CUDA}")

# SPDX-License-Identifier: GPL-3.0-or-later
# Decides what this machine's CUDA Toolkit can build, before CMake's own checks, which would stop.

set(SAR_OLDEST_CUDA 12.0)
set(SAR_OLDEST_GPU 70) # The kernels' __grid_constant__ needs Volta

# The GPUs to compile for: those asked for, those present, or a guess that suits most.
function(sar_wanted_gpus result known)
    set(wanted ${CMAKE_CUDA_ARCHITECTURES})
    if(NOT wanted)
        set(wanted $ENV{CUDAARCHS})
    endif()
    if(ENABLE_ALL_GPUS OR wanted MATCHES "^all")
        # Turing to Blackwell and Jetson Orin. Hopper's PTX serves every later GPU.
        set(wanted 90-virtual)
        foreach(gpu 75 80 86 87 90 100 120)
            if(gpu IN_LIST known)
                list(APPEND wanted ${gpu}-real)
            endif()
        endforeach()
    elseif(NOT wanted OR wanted STREQUAL "native")
        # CMake's own `native` runs a program, which fails if the driver is older than the toolkit.
        execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                        RESULT_VARIABLE failed OUTPUT_VARIABLE present ERROR_QUIET)
        string(REGEX MATCHALL "[0-9]+[.][0-9]" wanted "${present}")
        string(REPLACE "." "" wanted "${wanted}")
        if(failed OR NOT wanted)
            # Hopper's own code, and PTX that the driver compiles for Turing and later.
            set(wanted 75-virtual 90-real)
        endif()
    endif()
    set(${result} ${wanted} PARENT_SCOPE)
endfunction()

# Those of them that can be served. One that is newer than the toolkit gets PTX.
function(sar_served_gpus result known release)
    sar_wanted_gpus(wanted "${known}")
    list(SORT known COMPARE NATURAL)
    set(served "")
    foreach(gpu IN LISTS wanted)
        string(REGEX MATCH "^[0-9]+" number ${gpu})
        set(nearest "")
        foreach(candidate IN LISTS known)
            if(candidate GREATER_EQUAL SAR_OLDEST_GPU AND candidate LESS_EQUAL number)
                set(nearest ${candidate})
            endif()
        endforeach()
        if(NOT nearest)
            message(WARNING "Compute capability ${number} is left out: gr-sar needs "
                            "${SAR_OLDEST_GPU} or more, and one that CUDA ${release} knows")
        elseif(nearest EQUAL number)
            list(APPEND served ${gpu})
        else()
            list(APPEND served ${nearest}-virtual)
        endif()
    endforeach()
    list(REMOVE_DUPLICATES served)
    set(${result} "${served}" PARENT_SCOPE)
endfunction()

# What nvcc says if it cannot compile a small file, as with too new a g++.
function(sar_nvcc_complaint result)
    set(host ${CMAKE_CUDA_HOST_COMPILER} $ENV{CUDAHOSTCXX})
    list(POP_FRONT host first)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}")
    if(first)
        list(APPEND flags -ccbin ${first})
    endif()
    set(probe ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/sar_probe.cu)
    file(WRITE ${probe} "#include <cufft.h>\n#include <complex>\n__global__ void nothing() {}\n")
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 ${flags} -c ${probe} -o ${probe}.o
                    RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
    set(${result} "" PARENT_SCOPE)
    if(failed)
        set(${result} "ended with ${failed}: ${said}" PARENT_SCOPE)
    endif()
endfunction()

# Sets the variable `architectures`, or else `obstacle` to why no CUDA code can be built.
function(sar_choose_cuda architectures obstacle)
    find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc HINTS ENV CUDA_PATH
                 PATHS /usr/local/cuda PATH_SUFFIXES bin)
    if(NOT CMAKE_CUDA_COMPILER)
        unset(CMAKE_CUDA_COMPILER CACHE) # so that a toolkit installed later is found
        set(${obstacle} "no CUDA Toolkit was found" PARENT_SCOPE)
        return()
    endif()
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE release ERROR_QUIET)
    string(REGEX MATCH "release ([0-9.]+)" release "${release}")
    set(release "${CMAKE_MATCH_1}")
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+" known "${known}")

    set(why "")
    if(release AND release VERSION_LESS SAR_OLDEST_CUDA)
        set(why "it needs CUDA ${SAR_OLDEST_CUDA} or later, and the toolkit was ${release}")
    else()
        sar_nvcc_complaint(complaint)
        if(complaint)
            set(why "nvcc could not compile a test file")
        else()
            sar_served_gpus(served "${known}" "${release}")
            if(NOT served)
                set(why "the GPU is too old for it or for CUDA ${release}")
            endif()
        endif()
    endif()
    if(why)
        message(WARNING "gr-sar builds its CPU back ends only, as ${why}.\n"
                        "${CMAKE_CUDA_COMPILER} ${complaint}\n"
                        "CMAKE_CUDA_COMPILER names another nvcc, and CMAKE_CUDA_HOST_COMPILER "
                        "another g++ for it.")
    endif()
    set(${architectures} "${served}" PARENT_SCOPE)
    set(${obstacle} "${why}" PARENT_SCOPE)
endfunction()

cmake_minimum_required(VERSION 3.22)
project(ringsweep VERSION 0.4.0 LANGUAGES C CXX)

option(RINGSWEEP_CUDA "Build the CUDA back end if nvcc is found" ON)
option(RINGSWEEP_MPI "Let the ranks of mpirun or srun share a run" OFF)
option(RINGSWEEP_TESTS "Build the tests" ON)
option(RINGSWEEP_ALL_SIMD "Compile the CPU kernels for every instruction set, and not only AVX2 or NEON" ON)
option(RINGSWEEP_WERROR "Treat warnings as errors" OFF)
set(RINGSWEEP_SANITIZERS "" CACHE STRING "A value for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The program and the shared library are linked from the same objects.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
# Installed, they still find libraries that came from conda or a cluster's modules.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)
include(cmake/embed.cmake)

# The vocabulary and the numerics, with the flags that their results depend on: products are fused
# only where the source says so.
add_library(ringsweep_core INTERFACE)
target_include_directories(ringsweep_core INTERFACE include ${PROJECT_SOURCE_DIR})
target_compile_options(ringsweep_core INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra>"
  # GCC 12 reports overlap in correct uses of std::string (its bug 105329).
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${RINGSWEEP_WERROR}>>:-Werror>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-fmad=false;--default-stream=per-thread>")
if(NOT RINGSWEEP_ALL_SIMD)
  add_compile_definitions(RINGSWEEP_ONE_SIMD)
endif()
if(RINGSWEEP_SANITIZERS)
  add_compile_options(-fsanitize=${RINGSWEEP_SANITIZERS} -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${RINGSWEEP_SANITIZERS})
endif()

add_subdirectory(kernels)
add_subdirectory(host)
include(cmake/install.cmake)
if(RINGSWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# Sets RINGSWEEP_HAS_CUDA, and enables the language if it is true.
set(RINGSWEEP_HAS_CUDA OFF CACHE INTERNAL "")
if(RINGSWEEP_CUDA)
  find_package(CUDAToolkit QUIET)
endif()

if(NOT RINGSWEEP_CUDA OR NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT CUDAToolkit_FOUND)
  message(STATUS "ringsweep: building without CUDA")
elseif(CUDAToolkit_VERSION VERSION_LESS 12)
  message(WARNING "ringsweep: building without CUDA, since C++20 needs nvcc 12 or later and "
                  "${CUDAToolkit_NVCC_EXECUTABLE} is ${CUDAToolkit_VERSION}")
else()
  # `native` would fail on a login node. Later cards compile the last entry's PTX at start-up.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(oldest 75-real)
    if(CUDAToolkit_VERSION VERSION_LESS 13)
      set(oldest 70-real)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${oldest};80-real;90" CACHE STRING "GPU architectures")
  endif()
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  # With the static runtime, the program also starts where there is no driver.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  set(RINGSWEEP_HAS_CUDA ON CACHE INTERNAL "")
  message(STATUS "ringsweep: building with CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
endif()

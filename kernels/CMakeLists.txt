add_library(ringsweep_screen_plan STATIC screen_plan.cpp)
target_link_libraries(ringsweep_screen_plan PUBLIC ringsweep_core)

# No -march here: Highway compiles the kernels for each instruction set and picks one at run time.
add_library(ringsweep_cpu STATIC
  cpu/cpu_backend.cpp cpu/labels.cpp cpu/lanes.cpp cpu/networks.cpp cpu/screening.cpp)
target_link_libraries(ringsweep_cpu PUBLIC ringsweep_core PRIVATE ringsweep_screen_plan hwy::hwy)
# Lets loops over the lanes with floor() and selections become vectors. No result changes.
target_compile_options(ringsweep_cpu PRIVATE -fno-trapping-math)
if(RINGSWEEP_SANITIZERS MATCHES address)
  # Checks on every inlined temporary take minutes to compile, and slow each test. Bounds and
  # arithmetic are still checked.
  target_compile_options(ringsweep_cpu PRIVATE
    -fno-sanitize-address-use-after-scope -fno-sanitize=null,object-size,pointer-overflow)
endif()

add_library(ringsweep_launch_plan STATIC cuda/launch_plan.cpp)
target_link_libraries(ringsweep_launch_plan PUBLIC ringsweep_core ringsweep_screen_plan)

if(RINGSWEEP_HAS_CUDA)
  add_library(ringsweep_cuda STATIC cuda/cuda_backend.cu)
  target_include_directories(ringsweep_cuda PRIVATE cuda/nvidia)
  # The kernels for three architectures would otherwise be most of the program.
  target_compile_options(ringsweep_cuda PRIVATE -Xfatbin=-compress-all)
  # CMake 3.25 knows no C++20 for CUDA, so ringsweep_core passes the flag itself.
  set_target_properties(ringsweep_cuda PROPERTIES CUDA_STANDARD_REQUIRED OFF)
else()
  add_library(ringsweep_cuda STATIC cuda/without_nvcc.cpp)
endif()
target_link_libraries(ringsweep_cuda PUBLIC ringsweep_core PRIVATE ringsweep_launch_plan)

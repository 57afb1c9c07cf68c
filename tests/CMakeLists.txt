find_package(GTest REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS context)
include(GoogleTest)

add_library(test_settings INTERFACE)
target_link_libraries(test_settings INTERFACE
  ringsweep_core GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(test_settings INTERFACE
  RINGSWEEP_REFERENCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/reference")

# The CUDA sources, compiled for the host against this folder's stand-ins for the device. Thrust is
# the toolkit's if there is one, and otherwise the system's.
find_path(THRUST_INCLUDE_DIR thrust/reduce.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
add_library(emulator STATIC emulator/emulated_backend.cpp emulator/emulator.cpp)
target_include_directories(emulator PRIVATE emulator)
target_include_directories(emulator SYSTEM PRIVATE ${THRUST_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(emulator PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
# Planted faults turn NaN into integers, which a GPU defines and C++ does not. Thrust picks overloads
# with references made from null pointers.
target_compile_options(emulator PRIVATE -fno-sanitize=float-cast-overflow,signed-integer-overflow,null)
target_link_libraries(emulator PUBLIC ringsweep_launch_plan PRIVATE Boost::context)

add_library(backend_suite OBJECT
  backend/consistency_test.cpp backend/history_test.cpp backend/network_test.cpp
  backend/networks.cpp backend/oracle_test.cpp backend/reference_test.cpp backend/rings.cpp
  backend/scores_test.cpp backend/screen_test.cpp backend/window_test.cpp)
target_link_libraries(backend_suite PUBLIC test_settings ringsweep_sweep fmt::fmt)

add_executable(host_tests
  backend/planted_faults_test.cpp backend/subjects_host.cpp
  unit/audit_test.cpp unit/geometry_test.cpp unit/launch_plan_test.cpp unit/machine_test.cpp
  unit/pipeline_test.cpp unit/random_test.cpp unit/settling_cost_test.cpp unit/state_table_test.cpp unit/sweep_test.cpp
  unit/theory_test.cpp)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
target_include_directories(host_tests SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(host_tests PRIVATE backend_suite emulator ringsweep_cpu ringsweep_engine fmt::fmt)

# A program of its own, since the emulator and the GPU give the same names to different code.
add_executable(gpu_tests backend/subjects_gpu.cpp)
target_link_libraries(gpu_tests PRIVATE backend_suite ringsweep_cuda)

add_executable(basin_shares ../examples/link/basin_shares.cpp)
target_link_libraries(basin_shares PRIVATE ringsweep_core ringsweep_library)

add_library(fault_at_write MODULE faults/fault_at_write.cpp)
target_link_libraries(fault_at_write PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(fault_at_write PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(fuzz)

gtest_discover_tests(host_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
gtest_discover_tests(gpu_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# scripts/setup installs all of these on Debian and Ubuntu, and environment.yml anywhere.

# conda's compiler cannot link the system's libraries, and CMake would look at those first.
string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/" conda_at)
if(NOT "$ENV{CONDA_PREFIX}" STREQUAL "" AND conda_at EQUAL 0)
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_library(SNDFILE_LIBRARY sndfile REQUIRED)
find_library(SOXR_LIBRARY soxr REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_path(SNDFILE_INCLUDE_DIR sndfile.h REQUIRED)
find_path(SOXR_INCLUDE_DIR soxr.h REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)

if(RINGSWEEP_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
endif()

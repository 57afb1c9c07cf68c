# scripts/setup installs all of these on Debian and Ubuntu.
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(tomlplusplus REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
include_directories(SYSTEM ${RANDOM123_INCLUDE_DIR})

find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)

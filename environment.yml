# Everything that ringsweep needs, without root. docs/installation.md has the commands.
name: ringsweep
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To build
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pip
  - scikit-build-core
  # The program's libraries
  - bzip2
  - cli11
  - eigen
  - fmt
  - hdf5 * nompi*
  - isa-l
  - libhwy
  - libmatio
  - libpng
  - libsndfile
  - libutf8proc
  - libzip
  - nlohmann_json
  - openssl
  - soxr
  - tomlplusplus
  - xxhash
  - zlib
  # The Python package's
  - python >=3.11
  - h5netcdf
  - h5py
  - matplotlib-base
  - numpy >=1.25
  - pandas
  - tomli-w
  - xarray

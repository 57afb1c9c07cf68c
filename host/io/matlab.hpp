// MATLAB's files. Faults throw BadInput, without the file's name.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/array_file.hpp"

namespace ringsweep::matlab {

bool is_matlab(std::string_view bytes);

// The array of this name, or else the only one but for scalars. The field of a structure is named
// as in "subject.weights".
Array read(const ArraySource& source);

// What the two formats share.
struct Outline {
  std::string name;
  int rank = 2;
  double elements = 0;
  bool is_complex = false;
  bool is_sparse = false;
};
std::string choose(const std::vector<Outline>& arrays, const std::string& wanted);
[[noreturn]] void refuse_damaged();
// MATLAB stores a matrix column by column.
NumberTable table_of_columns(const std::vector<double>& values, std::size_t rows);

// Version 7.3 is HDF5. matio reads it too, but locks the file, and version 1.5.23 finds no arrays
// in the files that Python's libraries write.
Array read_hdf5(const ArraySource& source);

}  // namespace ringsweep::matlab

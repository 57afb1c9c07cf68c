// MATLAB's format 7.3.
#include <algorithm>
#include <array>

#include "host/io/hdf5.hpp"
#include "host/io/matlab.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep::matlab {
namespace {

using hdf5::check;
using hdf5::Handle;

bool has(const Handle& object, const char* attribute) {
  return check(H5Aexists(object.id(), attribute)) > 0;
}

Handle open(const Handle& parent, const std::string& name) {
  return Handle(H5Oopen(parent.id(), name.c_str(), H5P_DEFAULT));
}

// Text is stored as integers, and so are the handles of objects.
bool holds_numbers(const Handle& dataset) {
  if (has(dataset, "MATLAB_object_decode") || has(dataset, "MATLAB_empty")) return false;
  int decoding = 0;
  if (has(dataset, "MATLAB_int_decode")) {
    const Handle attribute(H5Aopen(dataset.id(), "MATLAB_int_decode", H5P_DEFAULT));
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute.id())).id()) != 1) return false;
    check(H5Aread(attribute.id(), H5T_NATIVE_INT, &decoding));
  }
  constexpr int kAsLogical = 1;
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset.id())).id());
  return decoding <= kAsLogical &&
         (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_COMPOUND);
}

Outline outline_of(const Handle& dataset, std::string name) {
  const Handle space(H5Dget_space(dataset.id()));
  return {std::move(name), check(H5Sget_simple_extent_ndims(space.id())),
          static_cast<double>(check(H5Sget_simple_extent_npoints(space.id()))),
          H5Tget_class(Handle(H5Dget_type(dataset.id())).id()) == H5T_COMPOUND};
}

herr_t add_name(hid_t /*group*/, const char* name, const H5L_info_t* link, void* names) {
  // The contents of cells lie in "#refs#".
  if (link->type == H5L_TYPE_HARD && name[0] != '#')
    static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

void list_arrays(const Handle& group, const std::string& prefix, std::vector<Outline>& arrays) {
  constexpr int kDeepest = 4;
  std::vector<std::string> names;
  check(H5Literate(group.id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add_name, &names));
  for (const std::string& name : names) {
    const Handle object = open(group, name);
    if (H5Iget_type(object.id()) == H5I_DATASET) {
      if (holds_numbers(object)) arrays.push_back(outline_of(object, prefix + name));
    } else if (has(object, "MATLAB_sparse")) {
      if (check(H5Lexists(object.id(), "data", H5P_DEFAULT)) == 0) continue;
      arrays.push_back(
          {prefix + name, 2, 2, outline_of(open(object, "data"), "").is_complex, true});
    } else if (std::count(prefix.begin(), prefix.end(), '.') < kDeepest) {
      list_arrays(object, prefix + name + ".", arrays);
    }
  }
}

std::vector<double> numbers_of(const Handle& dataset) {
  const double count = outline_of(dataset, "").elements;
  if (count > kMaxDenseElements) refuse_damaged();
  std::vector<double> values(static_cast<std::size_t>(count));
  check(H5Dread(dataset.id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

SparseMatrix sparse_of(const Handle& group) {
  const Handle attribute(H5Aopen(group.id(), "MATLAB_sparse", H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute.id())).id()) != 1)
    refuse_damaged();
  double rows = 0;
  check(H5Aread(attribute.id(), H5T_NATIVE_DOUBLE, &rows));
  const std::vector<double> starts = numbers_of(open(group, "jc"));
  SparseMatrix matrix = SparseMatrix::of_shape(rows, static_cast<double>(starts.size()) - 1);
  matrix.add_compressed(starts, numbers_of(open(group, "ir")), numbers_of(open(group, "data")),
                        true);
  return matrix;
}

}  // namespace

Array read_hdf5(const ArraySource& source) {
  hdf5::initialise();
  try {
    const Handle file(H5Fopen(source.path.c_str(), H5F_ACC_RDONLY, hdf5::file_access().id()));
    std::vector<Outline> arrays;
    list_arrays(open(file, "/"), "", arrays);
    std::string path = choose(arrays, source.variable);
    std::replace(path.begin(), path.end(), '.', '/');
    const Handle object = open(file, path);
    if (has(object, "MATLAB_sparse")) return sparse_of(object);
    std::array<hsize_t, 2> shape{};  // backwards
    check(H5Sget_simple_extent_dims(Handle(H5Dget_space(object.id())).id(), shape.data(), nullptr));
    return table_of_columns(numbers_of(object), shape[1] > 0 ? shape[1] : shape[0]);
  } catch (const RunFailure&) {
    refuse_damaged();
  }
}

}  // namespace ringsweep::matlab

#include "host/io/matlab.hpp"

#include <fmt/format.h>
#include <matio.h>

#include <algorithm>
#include <array>
#include <memory>

#include "host/io/packing.hpp"
#include "host/io/spelling.hpp"
#include "host/io/unpacking.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep::matlab {
namespace {

// It ends in the version, and two letters that show the byte order.
constexpr std::size_t kHeaderBytes = 128;

using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

// matio reports a corrupt stream only to its log, and still returns an array.
thread_local bool has_complained = false;

std::vector<double> numbers_in(const void* data, matio_types type, std::size_t count) {
  const auto as = [&]<class T>(T /*zero*/) {
    return std::vector<double>(static_cast<const T*>(data), static_cast<const T*>(data) + count);
  };
  if (count == 0) return {};
  if (data == nullptr) refuse_damaged();
  switch (type) {
    case MAT_T_DOUBLE: return as(double{});
    case MAT_T_SINGLE: return as(float{});
    case MAT_T_INT8: return as(std::int8_t{});
    case MAT_T_UINT8: return as(std::uint8_t{});
    case MAT_T_INT16: return as(std::int16_t{});
    case MAT_T_UINT16: return as(std::uint16_t{});
    case MAT_T_INT32: return as(std::int32_t{});
    case MAT_T_UINT32: return as(std::uint32_t{});
    case MAT_T_INT64: return as(std::int64_t{});
    case MAT_T_UINT64: return as(std::uint64_t{});
    default: refuse_damaged();
  }
}

double element_count(const matvar_t& variable) {
  double count = 1;
  for (int d = 0; d < variable.rank; ++d) count *= static_cast<double>(variable.dims[d]);
  return count;
}

// The arrays of numbers in a variable, with the fields of a single structure as "name.field".
void list_arrays(matvar_t& variable, const std::string& name,
                 std::vector<std::pair<std::string, matvar_t*>>& arrays) {
  if (variable.dims == nullptr) return;
  if (variable.class_type >= MAT_C_SPARSE && variable.class_type <= MAT_C_UINT64)
    arrays.emplace_back(name, &variable);
  if (variable.class_type != MAT_C_STRUCT || element_count(variable) != 1) return;
  char* const* const fields = Mat_VarGetStructFieldnames(&variable);
  for (unsigned k = 0; fields != nullptr && k < Mat_VarGetNumberOfFields(&variable); ++k) {
    if (matvar_t* const field = Mat_VarGetStructFieldByIndex(&variable, k, 0))
      list_arrays(*field, name + "." + fields[k], arrays);
  }
}

std::vector<Outline> outlines_in(mat_t* file) {
  std::vector<Outline> outlines;
  while (const Variable variable{Mat_VarReadNextInfo(file), Mat_VarFree}) {
    std::vector<std::pair<std::string, matvar_t*>> arrays;
    // The one without a name holds the workspaces of functions and objects.
    if (variable->name != nullptr && *variable->name != '\0')
      list_arrays(*variable, variable->name, arrays);
    for (const auto& [name, array] : arrays) {
      outlines.push_back({name, array->rank, element_count(*array), array->isComplex != 0,
                          array->class_type == MAT_C_SPARSE});
    }
  }
  return outlines;
}

Array array_of(const matvar_t& variable) {
  if (variable.data == nullptr) refuse_damaged();
  if (variable.class_type != MAT_C_SPARSE) {
    return table_of_columns(
        numbers_in(variable.data, variable.data_type, variable.dims[0] * variable.dims[1]),
        variable.dims[0]);
  }
  const auto& stored = *static_cast<const mat_sparse_t*>(variable.data);
  SparseMatrix matrix = SparseMatrix::of_shape(static_cast<double>(variable.dims[0]),
                                               static_cast<double>(variable.dims[1]));
  matrix.add_compressed(numbers_in(stored.jc, MAT_T_UINT32, stored.njc),
                        numbers_in(stored.ir, MAT_T_UINT32, stored.nir),
                        numbers_in(stored.data, variable.data_type, stored.ndata), true);
  return matrix;
}

// Formats 5 to 7 are a header, and then variables that each start with a type and a length. matio
// takes the end of a file that was cut short for zeros, and stops before zlib's checksum.
void check_variables(std::string_view bytes) {
  constexpr std::size_t kTagBytes = 8;
  const bool big_endian = bytes[kHeaderBytes - 1] == 'I';
  for (bytes.remove_prefix(kHeaderBytes); bytes.size() >= kTagBytes;) {
    auto tag = Unpacker(bytes).get<std::array<std::uint32_t, 2>>();
    for (std::uint32_t& word : tag) word = big_endian ? __builtin_bswap32(word) : word;
    bytes.remove_prefix(kTagBytes);
    if (tag[1] > bytes.size()) refuse_damaged();
    if (tag[0] == MAT_T_COMPRESSED) inflated(bytes.substr(0, tag[1]));
    bytes.remove_prefix(tag[1]);
  }
}

}  // namespace

bool is_matlab(std::string_view bytes) {
  return bytes.size() >= kHeaderBytes && bytes.starts_with("MATLAB") &&
         (bytes.substr(kHeaderBytes - 2, 2) == "IM" || bytes.substr(kHeaderBytes - 2, 2) == "MI");
}

void refuse_damaged() { throw BadInput("the MATLAB file is cut short or damaged. Save it again"); }

std::string choose(const std::vector<Outline>& arrays, const std::string& wanted) {
  std::vector<std::string> names;
  const Outline* chosen = nullptr;
  for (const Outline& array : arrays) {
    if (array.elements > 1) names.push_back(array.name);
    if (wanted.empty() ? array.elements > 1 : array.name == wanted) chosen = &array;
  }
  if (chosen == nullptr || (wanted.empty() && names.size() > 1)) refuse_variable(wanted, names);
  const auto refuse = [&](const std::string& fault) {
    throw BadInput(fmt::format("the array {} {}", in_quotes(chosen->name), fault));
  };
  if (chosen->is_complex) refuse("is complex. Save its real part or its size");
  if (chosen->rank > 2) refuse(fmt::format("has {} dimensions. Save one or two", chosen->rank));
  if (chosen->rank == 0 || chosen->elements == 0) refuse("is empty. Save at least one number");
  if (!chosen->is_sparse && chosen->elements > kMaxDenseElements)
    refuse(fmt::format("has over {:.0f} elements. Save it as sparse", kMaxDenseElements));
  return chosen->name;
}

NumberTable table_of_columns(const std::vector<double>& values, std::size_t rows) {
  NumberTable table{{}, values.size() / rows, values};
  for (std::size_t k = 0; k < values.size(); ++k)
    table.values[k % rows * table.columns + k / rows] = values[k];
  return table;
}

Array read(const ArraySource& source) {
  if (source.bytes[kHeaderBytes - 3] == 2) return read_hdf5(source);
  // The message is const in later versions.
  Mat_LogInitFunc("ringsweep", [](int /*level*/, auto* /*message*/) { has_complained = true; });
  check_variables(source.bytes);
  const std::unique_ptr<mat_t, int (*)(mat_t*)> file(Mat_Open(source.path.c_str(), MAT_ACC_RDONLY),
                                                     Mat_Close);
  if (!file) refuse_damaged();
  const std::string name = choose(outlines_in(file.get()), source.variable);

  // Objects of classes that matio lacks may have made it complain so far.
  Mat_Rewind(file.get());
  has_complained = false;
  const std::string top = name.substr(0, name.find('.'));
  const Variable whole(Mat_VarRead(file.get(), top.c_str()), Mat_VarFree);
  if (!whole || has_complained) refuse_damaged();
  std::vector<std::pair<std::string, matvar_t*>> arrays;
  list_arrays(*whole, top, arrays);
  for (const auto& [own, array] : arrays) {
    if (own == name && array->rank == 2) return array_of(*array);
  }
  refuse_damaged();
}

}  // namespace ringsweep::matlab

// One array of numbers from a file of any format. Faults throw BadInput, without the file's name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/io/table.hpp"

namespace ringsweep {

// A dense array, or a sparse one that is needed dense, has at most so many elements.
inline constexpr double kMaxDenseElements = 1 << 28;

struct SparseMatrix {
  struct Entry {
    std::uint32_t row;
    std::uint32_t column;
    double value;
  };

  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::vector<Entry> entries;  // in any order. Those at one place add up
  bool symmetric = false;      // by the file's word. Both triangles are among the entries

  // From a file's own numbers, which are checked. Places count from 0.
  static SparseMatrix of_shape(double rows, double columns);
  void add(double row, double column, double value);
  // In compressed rows or columns: `starts` says where each begins among the places and values.
  void add_compressed(const std::vector<double>& starts, const std::vector<double>& places,
                      const std::vector<double>& values, bool by_column);
};

using Array = std::variant<NumberTable, SparseMatrix>;

struct ArraySource {
  std::filesystem::path path;
  std::string_view bytes;           // decompressed
  std::string variable{};           // among several arrays, or the members of a zip
  std::string_view usual_member{};  // of a zip, if no variable is given
};

// Calls parse() with the file's bytes, decompressed. If that fails on a format that this program
// does not read, the message names the format.
void parse_contents(const std::filesystem::path& path, std::string_view bytes,
                    const std::function<void(std::string_view)>& parse);

// Text, NPY, NPZ, SciPy's sparse NPZ, MATLAB, Matrix Market, or a zip of text files. The matrices
// of The Virtual Brain get the names of their nodes.
Array read_array(const ArraySource& source, Expected expected);
// The file or the member of a zip, unless it is an array of another format.
std::optional<std::string> delimited_text(const ArraySource& source);

NumberTable dense(Array array);
// Without its zeros, sorted by row and column, and with one entry at a place.
SparseMatrix sparse(Array array);

bool is_matrix_market(std::string_view bytes);
SparseMatrix parse_matrix_market(std::string_view text);

// For a file with several arrays, of which `variable` names none.
[[noreturn]] void refuse_variable(const std::string& variable,
                                  const std::vector<std::string>& present);

}  // namespace ringsweep

// Tables of numbers, from delimited text or NumPy's NPY format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ringsweep {

struct NumberTable {
  std::vector<std::string> header;  // empty if there is none
  std::size_t columns = 0;
  std::vector<double> values;            // by row, and finite unless Expected::sparse
  std::vector<std::string> row_names{};  // likewise empty if there are none
  std::string corner{};                  // what the header calls them
  bool header_was_index = false;         // it named the rows of a column that has become a row

  [[nodiscard]] std::size_t rows() const { return columns == 0 ? 0 : values.size() / columns; }
  [[nodiscard]] std::span<const double> row(std::size_t index) const {
    return {&values[index * columns], columns};
  }
};

// Tables of one shape, each below the one before.
struct NumberStack {
  std::size_t layers = 1;
  NumberTable table;
};

// What a table must be, which rules out some readings of its text.
enum class Expected : std::uint8_t {
  anything,
  per_node,  // its rows may start with names
  square,
  sparse,  // square, and perhaps with gaps, which are NaN
};

inline bool is_square(Expected expected) { return expected >= Expected::square; }

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// These throw BadInput with the cause and its place, but without the file's name.
NumberTable parse_table(std::string_view bytes, Expected expected = Expected::anything);
NumberTable parse_npy(std::string_view bytes, bool may_have_gaps = false);
// Of up to three dimensions.
NumberStack parse_npy_stack(std::string_view bytes);
// One row or column of text or numbers, as text.
std::vector<std::string> parse_npy_names(std::string_view bytes);

bool is_named_like_row_numbers(std::string_view column);

// One vector in each row. A single one may be saved either way round, and rows may be numbered.
NumberTable as_vectors(NumberTable table);

}  // namespace ringsweep

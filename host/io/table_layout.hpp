// Where a table lies among the titles and comments of a text, and what parts its columns. A text
// with two readings is refused rather than guessed at.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "host/io/delimited.hpp"
#include "host/io/table.hpp"

namespace ringsweep {

struct TableLayout {
  char separator = ' ';
  Fields header;  // empty if there is none
  std::vector<TextLine> rows;
  std::string corner{};  // what the header calls a column of row names
};

// pandas and R put an unnamed column of row names first, which pandas reads back as "Unnamed: 0".
inline bool names_an_index(std::string_view name) {
  return name.empty() || name.starts_with("Unnamed: ");
}

// Starts at the first row of numbers.
TableLayout layout_of_numbers(std::string_view text, Expected expected);

// Starts at the header with a column `name`, if there is one.
std::optional<TableLayout> layout_with_column(std::string_view text, std::string_view name);
// Starts at the header with a column `label`, or else at the first line.
TableLayout layout_of_records(std::string_view text);
// Has a column `name`, or else a single one.
TableLayout layout_of_names(std::string_view text, std::string_view name);

}  // namespace ringsweep

#include "host/io/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/io/spelling.hpp"
#include "host/io/text_table.hpp"

namespace ringsweep {
namespace {

// Named like an index, and counting the rows from 0 or 1.
bool starts_with_index(const NumberTable& table) {
  if (table.header.size() < 2 || !is_named_like_row_numbers(table.header[0])) return false;
  const double first = table.values[0];
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.row(row)[0] != first + static_cast<double>(row)) return false;
  }
  return first == 0 || first == 1;
}

NumberTable without_first_column(const NumberTable& table) {
  NumberTable rest{{table.header.begin() + 1, table.header.end()}, table.columns - 1, {}};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    rest.row_names.push_back(fmt::format("{}", table.row(row).front()));
    rest.values.insert(rest.values.end(), table.row(row).begin() + 1, table.row(row).end());
  }
  return rest;
}

bool is_gap(const std::string& field) {
  return field.empty() || field == "NA" || !std::isfinite(parse_number(field).value_or(0));
}

NumberTable numbers_in(const TextTable& text, bool may_have_gaps) {
  NumberTable table{text.header(), text.columns(), {}, text.row_names(), text.corner()};
  NumberReader numbers;
  for (std::size_t row = 0; row < text.rows(); ++row) {
    const Record record = text.row(row);
    for (std::size_t column = 0; column < table.columns; ++column) {
      const std::string& field = record.fields[column];
      table.values.push_back(may_have_gaps && is_gap(field)
                                 ? NAN
                                 : numbers.read(field, record.line, text.column_number(column)));
    }
  }
  return table;
}

}  // namespace

bool is_named_like_row_numbers(std::string_view column) {
  constexpr std::array<std::string_view, 9> kNames{"index", "id",      "row",    "site",      "j",
                                                   "no",    "pattern", "sample", "oscillator"};
  return std::find(kNames.begin(), kNames.end(), lower_case(column)) != kNames.end();
}

NumberTable parse_table(std::string_view bytes, Expected expected) {
  if (bytes.starts_with(kNpyMagic)) return parse_npy(bytes, expected == Expected::sparse);
  return numbers_in(TextTable(layout_of_numbers(bytes, expected)), expected == Expected::sparse);
}

NumberTable as_vectors(NumberTable table) {
  if (starts_with_index(table)) table = without_first_column(table);
  if (table.columns > 1) return table;
  const bool named = !table.row_names.empty();
  return {std::move(table.row_names), table.values.size(), std::move(table.values), {}, {}, named};
}

}  // namespace ringsweep

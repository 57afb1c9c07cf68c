#include "host/io/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "host/io/graph_table.hpp"
#include "host/io/spelling.hpp"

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
  for (std::size_t row = 0; row < table.rows(); ++row)
    rest.values.insert(rest.values.end(), table.row(row).begin() + 1, table.row(row).end());
  return rest;
}

bool is_gap(const std::string& field) {
  return field.empty() || field == "NA" || !std::isfinite(parse_number(field).value_or(0));
}

NumberTable numbers_in(const TextTable& text, const std::vector<std::size_t>& columns,
                       bool may_have_gaps = false) {
  NumberTable table{{}, columns.size(), {}};
  for (const std::size_t column : columns) {
    if (!text.header().empty()) table.header.push_back(text.header()[column]);
  }
  NumberReader numbers;
  for (std::size_t row = 0; row < text.rows(); ++row) {
    const Record record = text.row(row);
    for (const std::size_t column : columns) {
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
  if (expected == Expected::edges) {
    if (const std::optional<TextTable> named = named_edges_in(bytes))
      return numbers_in(*named, edge_columns(*named));
  }
  const TextTable text(layout_of_numbers(bytes, expected));
  std::vector<std::size_t> columns(text.columns());
  std::iota(columns.begin(), columns.end(), 0);
  if (is_square(expected)) order_like_rows(text, columns);
  return numbers_in(text, columns, expected == Expected::sparse);
}

NumberTable as_vectors(NumberTable table) {
  if (starts_with_index(table)) table = without_first_column(table);
  if (table.columns > 1) return table;
  return {{}, table.values.size(), std::move(table.values)};
}

}  // namespace ringsweep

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

NumberTable numbers_in(const TextTable& text, Expected expected) {
  NumberTable table{text.header(), text.columns(), {}, text.row_names(), text.corner()};
  // R and pandas may write their row numbers before a column of names.
  const std::string first_field = text.row(0).fields.front();
  const bool has_names = expected == Expected::per_node && !table.row_names.empty() &&
                         table.columns > 1 && !is_gap(first_field) && !parse_number(first_field);
  if (has_names) {
    table.header.erase(table.header.begin());
    --table.columns;
  }
  NumberReader numbers;
  for (std::size_t row = 0; row < text.rows(); ++row) {
    const Record record = text.row(row);
    if (has_names) table.row_names[row] = record.fields.front();
    for (std::size_t column = has_names ? 1 : 0; column < text.columns(); ++column) {
      const std::string& field = record.fields[column];
      if (expected == Expected::square && field.empty())
        refuse_line(record.line, "a weight is missing. Write 0 for no edge, as fillna(0) does");
      table.values.push_back(expected == Expected::sparse && is_gap(field)
                                 ? NAN
                                 : numbers.read(field, record.line, text.column_number(column)));
    }
  }
  numbers.finish(text.separator());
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
  return numbers_in(TextTable(layout_of_numbers(bytes, expected)), expected);
}

NumberTable as_vectors(NumberTable table) {
  if (starts_with_index(table)) table = without_first_column(table);
  if (table.columns > 1) return table;
  const bool named = !table.row_names.empty();
  return {std::move(table.row_names), table.values.size(), std::move(table.values), {}, {}, named};
}

}  // namespace ringsweep

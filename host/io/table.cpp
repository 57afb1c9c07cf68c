#include "host/io/table.hpp"

#include <algorithm>
#include <array>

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
  for (std::size_t row = 0; row < table.rows(); ++row)
    rest.values.insert(rest.values.end(), table.row(row).begin() + 1, table.row(row).end());
  return rest;
}

}  // namespace

bool is_named_like_row_numbers(std::string_view column) {
  constexpr std::array<std::string_view, 9> kNames{"index", "id",      "row",    "site",      "j",
                                                   "no",    "pattern", "sample", "oscillator"};
  return std::find(kNames.begin(), kNames.end(), lower_case(column)) != kNames.end();
}

NumberTable parse_table(std::string_view bytes, Expected expected) {
  if (bytes.starts_with(kNpyMagic)) return parse_npy(bytes);
  const TextTable text(layout_of_numbers(bytes, expected));
  NumberTable table{text.header(), text.columns(), {}};
  NumberReader numbers;
  for (std::size_t row = 0; row < text.rows(); ++row) {
    const Record record = text.row(row);
    for (std::size_t column = 0; column < table.columns; ++column) {
      table.values.push_back(
          numbers.read(record.fields[column], record.line, text.column_number(column)));
    }
  }
  return table;
}

NumberTable as_vectors(NumberTable table) {
  if (starts_with_index(table)) table = without_first_column(table);
  if (table.columns > 1) return table;
  return {{}, table.values.size(), std::move(table.values)};
}

}  // namespace ringsweep

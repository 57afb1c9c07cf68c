#include "host/io/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "host/io/spelling.hpp"
#include "host/io/text_table.hpp"
#include "ringsweep/errors.hpp"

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

// Without remarks and row numbers. Other unknown columns stay, since they may be misnamed weights.
NumberTable edges_in(const TextTable& text) {
  const Record first = text.row(0);
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < text.columns(); ++column) {
    const std::string name = lower_case(text.header()[column]);
    const bool numeric = parse_number(first.fields[column]).has_value();
    const bool node = name == "source" || name == "from" || name == "target" || name == "to";
    if (node && !numeric) {
      refuse_line(first.line, fmt::format("the node \"{}\" is no number. Number the nodes from 0, "
                                          "or give a matrix in model.weights",
                                          first.fields[column]));
    }
    if (name.starts_with("weight") || name.starts_with("delay") ||
        (numeric && !is_named_like_row_numbers(name)))
      columns.push_back(column);
  }
  return numbers_in(text, columns);
}

// A matrix that names both its rows and its columns need not have them in one order.
void order_like_rows(const TextTable& text, std::vector<std::size_t>& columns) {
  const Fields rows = text.row_names();
  const Fields& header = text.header();
  if (rows == header ||
      !std::is_permutation(rows.begin(), rows.end(), header.begin(), header.end()))
    return;
  for (auto name = rows.begin(); name != rows.end(); ++name) {
    if (std::count(rows.begin(), rows.end(), *name) > 1)
      throw BadInput(fmt::format("two nodes are named \"{}\". Rename one", *name));
    columns[name - rows.begin()] = std::find(header.begin(), header.end(), *name) - header.begin();
  }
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
    if (bytes.find(" {'") != std::string_view::npos || bytes.find(" {}") != std::string_view::npos)
      throw BadInput(
          "the edges have NetworkX's dictionaries. Write them with data=False, or with "
          "data=[\"weight\", \"delay\"]");
    for (const auto& [source, target] : {std::pair("source", "target"), std::pair("from", "to")}) {
      const std::optional<TableLayout> layout = layout_with_column(bytes, source);
      if (layout && layout->separator != ' ' && TextTable(*layout).column(target))
        return edges_in(TextTable(*layout));
    }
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

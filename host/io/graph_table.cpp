#include "host/io/graph_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

bool has_number(const TextTable& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (parse_number(table.row(row).fields[column])) return true;
  }
  return false;
}

}  // namespace

std::optional<TextTable> named_edges_in(std::string_view text) {
  if (text.find(" {'") != std::string_view::npos || text.find(" {}") != std::string_view::npos) {
    throw BadInput(
        "the edges have NetworkX's dictionaries. Write them with data=False, or with "
        "data=[\"weight\", \"delay\"]");
  }
  for (const auto& [source, target] : {std::pair("source", "target"), std::pair("from", "to")}) {
    // Any sentence may hold these words.
    if (const auto layout = layout_with_column(text, source, /*may_be_spaced=*/false)) {
      if (TextTable table(*layout); table.column(target)) return table;
    }
  }
  return std::nullopt;
}

std::vector<std::size_t> edge_columns(const TextTable& table) {
  const Record first = table.row(0);
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::string name = lower_case(table.header()[column]);
    const bool node = name == "source" || name == "from" || name == "target" || name == "to";
    if (node && !parse_number(first.fields[column])) {
      refuse_line(first.line, fmt::format("the node \"{}\" is no number. Number the nodes from 0, "
                                          "or give a matrix in model.weights",
                                          first.fields[column]));
    }
    if (name.starts_with("weight") || name.starts_with("delay") ||
        (!is_named_like_row_numbers(name) && has_number(table, column)))
      columns.push_back(column);
  }
  return columns;
}

void order_like_rows(const TextTable& table, std::vector<std::size_t>& columns) {
  const Fields rows = table.row_names();
  const Fields& header = table.header();
  if (rows == header ||
      !std::is_permutation(rows.begin(), rows.end(), header.begin(), header.end()))
    return;
  for (auto name = rows.begin(); name != rows.end(); ++name) {
    if (std::count(rows.begin(), rows.end(), *name) > 1)
      throw BadInput(fmt::format("two nodes are named \"{}\". Rename one", *name));
    columns[name - rows.begin()] = std::find(header.begin(), header.end(), *name) - header.begin();
  }
}

}  // namespace ringsweep

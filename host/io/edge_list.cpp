#include "host/io/edge_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/io/edge_layout.hpp"
#include "host/io/spelling.hpp"
#include "host/io/text_table.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/network.hpp"
#include "ringsweep/text.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep {
namespace {

using Columns = std::array<std::optional<std::size_t>, kEdgeColumns>;

// Perhaps with a unit, as in "2 ms" or "10%".
bool has_number(const TextTable& table, std::size_t column) {
  constexpr std::size_t kLongestUnit = 3;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string field = table.row(row).fields[column];
    const std::size_t end = field.find_last_of("0123456789") + 1;
    if (field.size() - end <= kLongestUnit && parse_number(field.substr(0, end))) return true;
  }
  return false;
}

// Gephi may number its labels. "j" is no row number here, but the usual symbol for a coupling.
bool only_identifies(const TextTable& table, const std::string& name) {
  return (name.size() > 1 && is_named_like_row_numbers(name)) ||
         (lower_case(name) == "label" && table.column("type"));
}

Columns columns_in_order(std::size_t count) {
  if (count < 2 || count > kDelay + 1) {
    throw BadInput(
        fmt::format("the list has {} column{}. Give source, target, and optionally weight "
                    "and delay; a matrix goes into model.weights",
                    count, count == 1 ? "" : "s"));
  }
  Columns columns;
  for (std::size_t column = 0; column < count; ++column) columns[column] = column;
  return columns;
}

// Remarks and row numbers are passed over. Other columns of numbers may be misnamed weights.
Columns named_columns(const TextTable& table) {
  Columns columns;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::string& name = table.header()[column];
    if (const std::optional<EdgeColumn> role = edge_column_named(name)) {
      if (columns[*role])
        throw BadInput(fmt::format("the column {} is there twice. Remove one", in_quotes(name)));
      columns[*role] = column;
    } else if (!only_identifies(table, name) && has_number(table, column)) {
      throw BadInput(
          fmt::format("the column {} is unknown. Name them source, target, and "
                      "optionally weight and delay",
                      in_quotes(name)));
    }
  }
  return columns;
}

// Without a header that says so, the first line is an edge only if it belongs to the graph.
void check_first_edge(const TextTable& table, const EdgeList& list) {
  const EdgeList::Edge& first = list.edges.front();
  const auto touches_first = [&](const EdgeList::Edge& edge) {
    return std::min(edge.source, edge.target) <= first.target;
  };
  if (table.columns() > 2 || parse_number(list.nodes().front()) ||
      std::any_of(list.edges.begin() + 1, list.edges.end(), touches_first))
    return;
  refuse_line(table.row(0).line,
              "this could be an edge or a header. Start the file with source,target");
}

// Gephi has a column Type, and Cytoscape one named directed. A Type may also be anything else, such
// as the kind of a synapse, but then in every row.
class EdgeTypes {
 public:
  explicit EdgeTypes(const Columns& columns)
      : as_flag_(columns[kDirected].has_value()), column_(columns[as_flag_ ? kDirected : kType]) {}

  bool is_undirected(const Record& record) {
    if (!column_) return false;
    const std::string& field = record.fields[*column_];
    if (field == last_field_) return undirected_;
    const std::string word = plain_spelling(field);
    undirected_ =
        as_flag_ ? word == "false" || word == "0" : word == "undirected" || word == "mutual";
    const bool known =
        undirected_ || (as_flag_ ? word == "true" || word == "1" : word == "directed");
    if ((as_flag_ && !known) || (last_field_ && known != was_known_)) {
      refuse_line(record.line, fmt::format("with {}, it is not clear of every edge whether it is "
                                           "directed. Write {} in each row",
                                           in_quotes(field),
                                           as_flag_ ? "true or false" : "Directed or Undirected"));
    }
    was_known_ = known;
    last_field_ = field;
    return undirected_;
  }

 private:
  bool as_flag_;
  std::optional<std::size_t> column_;
  std::optional<std::string> last_field_;
  bool undirected_ = false;
  bool was_known_ = false;
};

void check_count(std::size_t edges) {
  if (edges <= kMaxEdges) return;
  throw BadInput(
      fmt::format("there are {} edges. Give at most {}", count_text(edges), count_text(kMaxEdges)));
}

}  // namespace

std::uint32_t EdgeList::node(const std::string& name) {
  const auto [place, is_new] = places_.try_emplace(name, static_cast<std::uint32_t>(nodes_.size()));
  if (is_new) nodes_.push_back(name);
  return place->second;
}

EdgeList parse_edge_list(std::string_view text) {
  EdgeLayout layout = layout_of_edges(text);
  check_count(layout.table.rows.size());
  const TextTable table(std::move(layout.table));
  const bool named = !table.header().empty();
  Columns columns = named ? named_columns(table) : columns_in_order(table.columns());
  EdgeList list;
  if (layout.is_konect) {
    list.first_node = 1;
    if (!named) columns[kDelay].reset();  // its fourth column holds dates
  }
  list.has_delays = columns[kDelay].has_value();

  NumberReader numbers;
  EdgeTypes types(columns);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Record record = table.row(row);
    const auto node = [&](EdgeColumn role) {
      const std::string& name = record.fields[columns[role].value_or(0)];
      if (name.empty() || is_missing_value(name))
        refuse_line(record.line, "a node is missing. Give one");
      if (named && lower_case(name) == lower_case(table.header()[columns[role].value_or(0)]))
        refuse_line(record.line, "this repeats the header. Remove it");
      return list.node(name);
    };
    const auto number = [&](EdgeColumn role, double otherwise) {
      const std::optional<std::size_t> column = columns[role];
      return column
                 ? numbers.read(record.fields[*column], record.line, table.column_number(*column))
                 : otherwise;
    };
    list.edges.push_back({node(kSource), node(kTarget), number(kWeight, 1), number(kDelay, 0),
                          types.is_undirected(record) || layout.is_undirected});
  }
  numbers.finish(table.separator());
  const std::string lower = lower_case(text);
  for (const char* words : {"undirected", "directed: false", "directed=false", "directed = false"})
    list.may_be_undirected = list.may_be_undirected || lower.find(words) != std::string::npos;
  if (!named) check_first_edge(table, list);
  return list;
}

EdgeList edges_of(const Array& array) {
  EdgeList list;
  const auto node = [&](double number) { return list.node(fmt::format("{}", number)); };
  if (const auto* const table = std::get_if<NumberTable>(&array)) {
    check_count(table->rows());
    list.has_delays = columns_in_order(table->columns)[kDelay].has_value();
    for (std::size_t row = 0; row < table->rows(); ++row) {
      const std::span<const double> own = table->row(row);
      list.edges.push_back({node(own[kSource]), node(own[kTarget]),
                            own.size() > kWeight ? own[kWeight] : 1,
                            own.size() > kDelay ? own[kDelay] : 0});
    }
    return list;
  }
  const SparseMatrix matrix = sparse(array);
  if (matrix.rows != matrix.columns || matrix.entries.empty()) {
    throw BadInput(fmt::format("the matrix is {} × {}, with {} edges. Give a square one with some",
                               matrix.rows, matrix.columns, matrix.entries.size()));
  }
  check_count(matrix.entries.size());
  list.first_node = 0;
  list.size = matrix.rows;
  for (const auto& [row, column, value] : matrix.entries) {
    if (!matrix.symmetric || row >= column)
      list.edges.push_back({node(row), node(column), value, 0, matrix.symmetric});
  }
  return list;
}

}  // namespace ringsweep

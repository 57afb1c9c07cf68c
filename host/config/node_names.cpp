#include "host/config/node_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "host/io/spelling.hpp"
#include "host/io/text_table.hpp"

namespace ringsweep {
namespace {

std::vector<std::string> node_names(const std::vector<std::string>& written) {
  std::vector<std::string> names;
  names.reserve(written.size());
  for (const std::string& name : written) names.push_back(node_name(name));
  return names;
}

bool are_numbers(const std::vector<std::string>& names) {
  return std::all_of(names.begin(), names.end(),
                     [](const std::string& name) { return parse_number(name).has_value(); });
}

// All one stem and a number.
bool are_numbered(const std::vector<std::string>& names) {
  const auto stem = [](std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
  };
  return std::all_of(names.begin(), names.end(), [&](const std::string& name) {
    return stem(name) == stem(names.front()) && stem(name).size() < name.size();
  });
}

NumberTable transposed(const NumberTable& table) {
  NumberTable turned{table.row_names, table.rows(), {}};
  turned.header_was_index = true;
  for (std::size_t column = 0; column < table.columns; ++column) {
    for (std::size_t row = 0; row < table.rows(); ++row)
      turned.values.push_back(table.row(row)[column]);
  }
  return turned;
}

}  // namespace

std::string node_name(const std::string& written) {
  const std::optional<double> number = parse_number(written);
  // Plain digits stay as they are, since a long identifier has more of them than a double.
  const bool is_float = written.find('.') != std::string::npos;
  return number && is_float && *number == std::floor(*number) && std::abs(*number) < 1e15
             ? fmt::format("{}", *number)
             : composed(written);
}

bool only_counts(const std::vector<std::string>& names) {
  const std::size_t first = !names.empty() && names.front() == "1" ? 1 : 0;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (names[k] != std::to_string(first + k)) return false;
  }
  return true;
}

bool are_generic(const std::vector<std::string>& names) {
  return are_numbered(names) && std::is_sorted(names.begin(), names.end(), naturally_before);
}

std::vector<std::string> read_node_names(Document& document, const std::string& key) {
  std::vector<std::string> names;
  if (document.kind(key) == ValueKind::text) {
    document.parse_array(
        key, [&](const ArraySource& source) { names = parse_names(source.bytes, "node"); });
  } else {
    names = document.words(key);
  }
  names = node_names(names);
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second)
      document.refuse(key, fmt::format("has {} twice. Give each node once", in_quotes(name)));
  }
  return names;
}

void take_first_column_as_names(NumberTable& table) {
  table.row_names.clear();
  for (std::size_t row = 0; row < table.rows(); ++row)
    table.row_names.push_back(fmt::format("{}", table.row(row)[0]));
  table = transposed(table);
  table.values.erase(table.values.begin(),
                     table.values.begin() + static_cast<std::ptrdiff_t>(table.columns));
}

void order_by_nodes(const Document& document, const std::string& key, NodeNames& nodes,
                    NumberTable& table) {
  const bool named = !nodes.names.empty();
  if (named && table.rows() > 1 && table.row_names.size() == nodes.names.size() &&
      !match_names(nodes.names, node_names(table.row_names)).unmatched)
    table = transposed(table);
  const std::vector<std::string> own = node_names(table.header);
  const auto check_numbering = [&] {
    // As "x0, x1, x10, x2", which is how a sort by the alphabet leaves them.
    if (!are_numbered(own) || are_generic(own) || (table.header_was_index && are_numbers(own)))
      return;
    document.refuse(key,
                    "has numbered names that are out of order. Sort them by their numbers, or "
                    "remove the names if the values are in the order of the oscillators");
  };
  if (!named && !nodes.first_number) check_numbering();
  if (!named && table.header_was_index && !are_numbers(own)) {
    nodes.names = own;
    return;
  }

  std::vector<std::string> wanted = nodes.names;
  for (std::size_t k = 0; !named && nodes.first_number && k < table.columns; ++k)
    wanted.push_back(std::to_string(*nodes.first_number + k));
  // A wrong count is refused with the size.
  if (wanted.empty() || (named && table.columns != wanted.size())) return;
  if (own.empty() && table.rows() > 1 && document.names_file(key)) {
    std::vector<std::string> first;
    for (const double value : table.row(0)) first.push_back(fmt::format("{}", value));
    if (!match_names(wanted, first).unmatched && !counts_from_zero(first)) {
      document.refuse(
          key,
          "starts with a row that could be values, or the numbers of the nodes. Give it "
          "a first column of row names under an empty corner, or a header");
    }
  }
  const NameMatch match = match_names(wanted, own);
  if (!own.empty() && !match.unmatched) {
    const std::vector<double> given = table.values;
    for (std::size_t k = 0; k < given.size(); ++k)
      table.values[k] = given[k - k % table.columns + match.places[k % table.columns]];
    return;
  }
  if (!only_counts(own) && (table.header_was_index || match.is_doubtful() ||
                            (named && !are_generic(own) && !are_generic(wanted)))) {
    document.refuse(key, fmt::format("names its values, but has none for the node {}. Name them "
                                     "like the graph's nodes",
                                     in_quotes(*match.unmatched)));
  }
  check_numbering();
  if (nodes.order_is_open) {
    document.refuse(key,
                    "does not name its nodes, and model.edges leaves their order open. Give a file "
                    "with their names, list them in model.nodes, or set that to \"sorted\"");
  }
}

}  // namespace ringsweep

// Every reader of text: numbers, records, names, edges and Matrix Market.
#include <algorithm>
#include <cmath>

#include "host/io/edge_list.hpp"
#include "host/io/spelling.hpp"
#include "host/io/text_table.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace ringsweep::fuzz {

void parse(std::string_view bytes) {
  for (const Expected expected :
       {Expected::anything, Expected::per_node, Expected::square, Expected::sparse}) {
    attempt([&] {
      const NumberTable table = parse_table(bytes, expected);
      require(table.rows() > 0 && table.rows() * table.columns == table.values.size());
      require(table.header.empty() || table.header.size() == table.columns);
      require(table.row_names.empty() || table.row_names.size() == table.rows());
      require(expected == Expected::sparse ||
              std::all_of(table.values.begin(), table.values.end(),
                          [](double x) { return std::isfinite(x); }));
      static_cast<void>(as_vectors(table));
    });
  }
  attempt([&] { static_cast<void>(TextTable(layout_of_records(bytes)).records()); });
  attempt([&] { parse_names(bytes, "label"); });
  attempt([&] {
    const EdgeList list = parse_edge_list(bytes);
    require(!list.edges.empty());
    for (const std::string& name : list.nodes()) require(!name.empty() && is_utf8(name));
  });
  if (is_matrix_market(bytes)) attempt([&] { edges_of(parse_matrix_market(bytes)); });
  require(is_utf8(shortened(bytes)));
}

}  // namespace ringsweep::fuzz

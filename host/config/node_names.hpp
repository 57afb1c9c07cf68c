// What the nodes are called, and values for each of them that are given by name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/config/document.hpp"

namespace ringsweep {

struct NodeNames {
  std::vector<std::string> names;             // empty if the nodes only have numbers
  std::optional<std::uint32_t> first_number;  // of those, in a graph from a file
  // A list of edges names them in another order than the sorted one, so either could be meant.
  bool order_is_open = false;
};

// One spelling for a number in any notation, and for either form of an accent.
std::string node_name(const std::string& written);
// Whether they are none, or just the numbers from 0 or 1 in order.
bool only_counts(const std::vector<std::string>& names);

// Likewise after a common stem, as in V1, V2 or x_0, x_1: such names only count the columns.
bool are_generic(const std::vector<std::string>& names);

// A list, or a file with one column. No name may be there twice.
std::vector<std::string> read_node_names(Document& document, const std::string& key);

// Of a table whose first column holds the numbers of nodes. The other columns become its rows.
void take_first_column_as_names(NumberTable& table);

// Puts rows of one value for each node into the order of the nodes. The first table that names its
// rows gives those names to nodes that have none.
void order_by_nodes(const Document& document, const std::string& key, NodeNames& nodes,
                    NumberTable& table);

}  // namespace ringsweep

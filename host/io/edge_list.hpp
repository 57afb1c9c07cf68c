// Lists of edges as files give them. Faults throw BadInput, without the file's name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/io/array_file.hpp"

namespace ringsweep {

class EdgeList {
 public:
  struct Edge {
    std::uint32_t source;  // both among nodes()
    std::uint32_t target;
    double weight = 1;
    double delay = 0;
    bool undirected = false;  // by the file's word
  };

  // As they are spelt, in the order in which they first appear.
  [[nodiscard]] const std::vector<std::string>& nodes() const { return nodes_; }
  std::uint32_t node(const std::string& name);

  std::vector<Edge> edges;
  bool has_delays = false;
  // What the file says of itself.
  bool may_be_undirected = false;  // it has the word somewhere
  std::optional<std::uint32_t> first_node;
  std::optional<std::uint32_t> size;

 private:
  std::vector<std::string> nodes_;
  std::unordered_map<std::string, std::uint32_t> places_;
};

// Without a header, the columns are source, target, weight and delay.
EdgeList parse_edge_list(std::string_view text);
// A dense array has those columns. In a sparse one, entry [i, j] is an edge from i to j.
EdgeList edges_of(const Array& array);

}  // namespace ringsweep

// The topologies, as lists of each oscillator's inputs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ringsweep/network.hpp"

namespace ringsweep {

enum class Topology : std::uint8_t { ring, two_way_ring, lattice, all_to_all, file };

struct GraphRecipe {
  Topology topology = Topology::ring;
  std::uint32_t size = 0;
  std::uint32_t neighbours = 1;  // on each side, of a two-way ring
  std::uint32_t columns = 0;     // of a lattice
  bool periodic = true;
  bool normalise = true;
  bool mean_field = false;  // of all-to-all, if it has one delay

  bool operator==(const GraphRecipe&) const = default;
};

// A graph with what is known of it as a whole.
struct KnownGraph : Graph {
  GraphRecipe recipe;
  double largest_row = 0;  // sum of the weights' sizes
  double row_sum = 0;      // of oscillator 0
  // The first oscillator whose weights have another sum than that, or none above 0.
  std::optional<std::uint32_t> odd_row;
  double shortest_delay = 0;
  double longest_delay = 0;
  double mean_delay = 0;  // by the weights' sizes
  bool two_way = true;
  double span = 2;  // about how many edges the longest wave on it has

  [[nodiscard]] bool can_synchronise() const { return !odd_row && shortest_delay == longest_delay; }
  [[nodiscard]] double sum_of_row(std::uint32_t listener) const;
  // Enough to tell whether a file was read as it was meant.
  [[nodiscard]] std::string outline() const;
  // The largest p_j - p_i along an edge: the smallest τ that can store the pattern.
  [[nodiscard]] double steepest_rise(std::span<const double> pattern) const;
  [[nodiscard]] double steepest_fall(std::span<const double> pattern) const;
};

// `target` hears `source`.
struct Link {
  std::uint32_t target = 0;
  std::uint32_t source = 0;
  double weight = 1;
  double delay = 0;
};

double count_edges(const GraphRecipe& recipe);
// Of any topology but `file`.
KnownGraph build_graph(const GraphRecipe& recipe);
// Their order does not matter. Throws BadInput, naming the node, for a row that cannot be
// normalised.
KnownGraph graph_of_links(const GraphRecipe& recipe, std::vector<Link> links);

}  // namespace ringsweep

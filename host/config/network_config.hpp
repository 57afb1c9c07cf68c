// What [model] says of any network but the paper's own ring.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/theory/graph.hpp"
#include "host/theory/network_states.hpp"

namespace ringsweep {

// In the order of Topology.
inline constexpr std::array<std::string_view, 5> kTopologyNames{"ring", "two-way-ring", "lattice",
                                                                "all-to-all", "file"};

// How far rounding alone moves frequencies, as a share of their range.
inline constexpr double kSingleJitter = 2e-6;
inline constexpr double kDoubleJitter = 1e-13;

struct VariationConfig {
  Law law = Law::same;
  double cutoff = 0;
  std::vector<double> deviations;  // from their mean, if they are given
  double lowest = 0;               // of those
  double highest = 0;

  [[nodiscard]] bool is_drawn() const { return law != Law::same && law != Law::given; }
  [[nodiscard]] Variation view() const { return {law, cutoff, deviations.data()}; }
};

struct NetworkConfig {
  GraphRecipe recipe;  // a cell adds its size and neighbours. A lattice without columns is square
  std::shared_ptr<const KnownGraph> given;  // of the topology `file`
  std::string delay_key;                    // that gives its edges delays of their own, if any
  std::vector<std::string> node_names;      // if they have any
  bool is_from_file = false;                // its graph is not written in the configuration
  Labelling labelling = Labelling::order;
  LabelCode code;
  // For `basins`: the rate of the most weakly held part, over that of the most strongly pulled
  // node.
  double weakest_hold = 1;
  Coupling coupling;
  VariationConfig omega;
  VariationConfig kappa;

  // Within which frequencies must agree, as a share of the strongest pull. A part that drifts more
  // slowly than that is within 1e-4 rad of rest.
  [[nodiscard]] double usual_tolerance() const { return std::min(1e-5, 1e-4 * weakest_hold); }
  [[nodiscard]] GraphRecipe recipe_for(double size, double neighbours) const;
  [[nodiscard]] std::shared_ptr<const KnownGraph> graph_for(const GraphRecipe& own) const {
    return given ? given : std::make_shared<const KnownGraph>(build_graph(own));
  }
};

}  // namespace ringsweep

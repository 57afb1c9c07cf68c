// What a network asks of the rest of the configuration, once all of that has been read.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/config/reader.hpp"
#include "host/theory/graph_mixing.hpp"
#include "host/theory/graph_modes.hpp"
#include "ringsweep/numerics/network_labels.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

void check_lattice(const Document& document, const std::string& size_key, const GraphRecipe& recipe,
                   bool has_shape) {
  if (!has_shape && recipe.columns * recipe.columns != recipe.size) {
    document.refuse(size_key, fmt::format("makes {} oscillators, which is no square. Give "
                                          "model.shape = [rows, columns]",
                                          recipe.size));
  }
  const std::uint32_t side = std::min(recipe.columns, recipe.size / recipe.columns);
  if (recipe.periodic && side < 3) {
    document.refuse(has_shape ? "model.shape" : size_key,
                    fmt::format("gives a side of {}, and a periodic lattice needs 3 for its "
                                "neighbours to differ. Raise it, or set model.boundary = \"open\"",
                                side));
  }
}

void check_recipe(const Document& document, const SweepConfig& config, const GraphRecipe& recipe) {
  const std::string size_key = config.recognition ? "data.templates" : "model.size";
  if (recipe.topology == Topology::file) return;
  if (recipe.topology == Topology::lattice)
    check_lattice(document, size_key, recipe, config.network->recipe.columns != 0);
  if (recipe.topology == Topology::two_way_ring && 2 * recipe.neighbours >= recipe.size) {
    document.refuse("model.neighbours",
                    fmt::format("is {} on each side, which needs a ring of at least {}, not {}. "
                                "Lower it, or use model.topology = \"all-to-all\"",
                                recipe.neighbours, 2 * recipe.neighbours + 1, recipe.size));
  }
  if (count_edges(recipe) > kMaxEdges) {
    document.refuse(size_key, fmt::format("makes {:.3g} edges, and the limit is {}. Lower it{}",
                                          count_edges(recipe), count_text(kMaxEdges),
                                          recipe.topology == Topology::all_to_all
                                              ? ", or give all edges one delay"
                                              : " or model.neighbours"));
  }
}

// Returns that of the largest size.
GraphRecipe check_recipes(const Document& document, const SweepConfig& config) {
  const Setting& sizes = config[Parameter::size];
  const Setting& neighbours = config[Parameter::neighbours];
  const bool together = !sizes.axis.empty() && sizes.axis == neighbours.axis;
  const double most = neighbours.is_set()
                          ? *std::max_element(neighbours.values.begin(), neighbours.values.end())
                          : 1;
  GraphRecipe largest;
  for (std::size_t s = 0; s < sizes.values.size(); ++s) {
    const GraphRecipe recipe =
        config.network->recipe_for(sizes.values[s], together ? neighbours.values[s] : most);
    check_recipe(document, config, recipe);
    if (recipe.size > largest.size) largest = recipe;
  }
  return largest;
}

void check_synchrony(const Document& document, const SweepConfig& config, const KnownGraph& graph) {
  const bool states = config.study == Study::states;
  const bool has_pattern =
      config.pattern.kind != PatternKind::none && config.pattern.kind != PatternKind::delays;
  const bool named =
      config.branch == BranchChoice::numbered || config.branch == BranchChoice::strongest;
  if (!states && !has_pattern && !named && !config.needs_reference()) return;
  const std::string need = fmt::format("{} needs a synchronous state", states ? "the job \"states\""
                                                                       : has_pattern ? "a pattern"
                                                                       : named ? "model.branch"
                                                                               : "this start");
  if (graph.shortest_delay != graph.longest_delay) {
    document.refuse(
        config.network->delay_key,
        fmt::format("has unequal delays, and {}, which needs one. Give model.tau", need));
  }
  if (!graph.odd_row) return;
  const std::uint32_t node = *graph.odd_row;
  const std::string key = document.has("model.edges")     ? "model.edges"
                          : document.has("model.weights") ? "model.weights"
                                                          : "model.normalise";
  const std::string rule = need + ", which needs the same positive sum of weights into every node";
  if (graph.first_edge[node] == graph.first_edge[node + 1])
    document.refuse(key,
                    fmt::format("gives node {} (from 0) no input, and {}. Add one", node, rule));
  document.refuse(key, fmt::format("gives node {} (from 0) the sum {:g} and node 0 the sum {:g}, "
                                   "and {}. Set model.normalise = true",
                                   node, graph.sum_of_row(node), graph.row_sum, rule));
}

void check_states(const Document& document, const SweepConfig& config, const GraphRecipe& largest) {
  const NetworkConfig& network = *config.network;
  for (const auto& [key, differs] : {std::pair("model.omega", network.omega.law != Law::same),
                                     std::pair("model.kappa", network.kappa.law != Law::same)}) {
    if (differs)
      document.refuse(
          key, "differs among the oscillators, which leaves no synchronous state. Give one number");
  }
  if (!has_closed_form(largest) && largest.size > kMaxDenseModes) {
    document.refuse("model.size",
                    fmt::format("is {}, and the job \"states\" finds the eigenvalues of at most {} "
                                "nodes on such a graph. Lower it",
                                largest.size, kMaxDenseModes));
  }
}

void check_job(const Document& document, const SweepConfig& config) {
  if (config.study == Study::tolerance || config.study == Study::rare) {
    document.refuse("job", fmt::format("\"{}\" rests on the theory of the one-way ring with one ω, "
                                       "one κ, a plain sine and no noise. Use \"basins\"",
                                       config.job));
  }
  if (config.has_noise() && config.task != Task::evolve) {
    document.refuse("model.noise",
                    fmt::format("keeps a network from ever locking, so the job \"{}\" "
                                "has no states to find. Use \"evolve\"",
                                config.job));
  }
  if (config.output.crossings &&
      (config.has_noise() || config.network->omega.law == Law::lorentzian)) {
    document.refuse("output.crossings",
                    "needs a bound on the frequencies, which noise and a Lorentzian ω lack. Keep "
                    "output.phases on an axis of solver.time instead");
  }
  if (config.recognition && !config[Parameter::neighbours].axis.empty())
    document.refuse("model.neighbours", "cannot be an axis of a recognition. Give one number");
}

// The regular topologies hold every edge alike, and their labels do not wait for long waves.
double weakest_hold(const Document& document, const SweepConfig& config) {
  const NetworkConfig& network = *config.network;
  double hold = 1;
  if (const KnownGraph* graph = network.given.get()) {
    if (const auto strangers = strangers_in(*graph)) {
      document.refuse(
          document.has("model.edges") ? "model.edges" : "model.weights",
          fmt::format("leaves node {} and node {} (from 0) without a common source, so the phase "
                      "between them is arbitrary and there are no states to count. Join them, "
                      "remove one's part, or use the job \"evolve\"",
                      strangers->first, strangers->second));
    }
    hold = slowest_rate(*graph, graph->largest_row) / graph->largest_row;
  }
  const double mean = config[Parameter::kappa].in_or(0, 0);
  double strongest = 0;
  double weakest = INFINITY;
  for (const double deviation : network.kappa.deviations) {
    strongest = std::max(strongest, std::abs(mean + deviation));
    if (mean + deviation != 0) weakest = std::min(weakest, std::abs(mean + deviation));
  }
  return std::max(strongest > 0 ? hold * weakest / strongest : hold, 1 / kLargestNumber);
}

// Single precision could not tell a weakly held part that drifts from one at rest.
void fit_precision(Document& document, SweepConfig& config) {
  const double tolerance =
      config[Parameter::tolerance].is_set() ? 1 : config.network->usual_tolerance();
  read_precision(document, config, tolerance < kSingleJitter ? "double" : "single");
  const bool single = config.precision == Precision::float32;
  if (tolerance >= (single ? kSingleJitter : kDoubleJitter)) return;
  document.refuse(
      "solver.precision",
      fmt::format("cannot tell whether this network has locked, since a part of it is held only "
                  "{:.2g} times as firmly as another. {}, or give solver.tolerance",
                  config.network->weakest_hold,
                  single ? "Set it to \"double\"" : "Remove the weakest edges"));
}

LabelCode label_code(const KnownGraph& largest) {
  const auto size = static_cast<std::int32_t>(largest.size);
  const auto columns = static_cast<std::int32_t>(largest.columns);
  if (largest.labelling == Labelling::torus) return {columns, size / columns, size / 2 + 1};
  if (largest.labelling == Labelling::sheet) return {1, 1, size + 1};
  return {1, 1, kFullOrder + 1};
}

}  // namespace

void finish_network(ConfigReader& reader) {
  Document& document = reader.document();
  SweepConfig& config = reader.config();
  NetworkConfig& network = *config.network;
  check_job(document, config);
  if (network.given) network.node_names = reader.nodes.names;
  network.recipe.mean_field = network.recipe.topology == Topology::all_to_all &&
                              config.pattern.kind == PatternKind::none && !config.spreads_delays();
  const GraphRecipe largest = check_recipes(document, config);
  if (config.study == Study::states) check_states(document, config, largest);
  const std::shared_ptr<const KnownGraph> graph = network.graph_for(largest);
  check_synchrony(document, config, *graph);
  network.labelling = graph->labelling;
  network.code = label_code(*graph);
  if (config.task != Task::settle || !config.integrates()) return;
  network.weakest_hold = weakest_hold(document, config);
  fit_precision(document, config);
}

}  // namespace ringsweep

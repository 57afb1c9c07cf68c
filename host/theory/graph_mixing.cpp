#include "host/theory/graph_mixing.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ringsweep/numerics/random.hpp"

namespace ringsweep {
namespace {

using Listeners = std::vector<std::vector<std::uint32_t>>;

void mark_audience(const Listeners& listeners, std::uint32_t source, std::vector<bool>& reached) {
  std::vector<std::uint32_t> open{source};
  reached[source] = true;
  while (!open.empty()) {
    const std::uint32_t node = open.back();
    open.pop_back();
    for (const std::uint32_t listener : listeners[node]) {
      if (!reached[listener]) open.push_back(listener);
      reached[listener] = true;
    }
  }
}

double range_of(const std::vector<double>& values) {
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  return *highest - *lowest;
}

}  // namespace

std::optional<std::pair<std::uint32_t, std::uint32_t>> strangers_in(const Graph& graph) {
  Listeners listeners(graph.size);
  for (std::uint32_t i = 0; i < graph.size; ++i) {
    for (std::uint32_t e = graph.first_edge[i]; e < graph.first_edge[i + 1]; ++e)
      listeners[graph.edges[e].source].push_back(i);
  }
  // The last node that no earlier one reaches hears only those that also hear it.
  std::vector<bool> reached(graph.size);
  std::uint32_t leader = 0;
  for (std::uint32_t node = 0; node < graph.size; ++node) {
    if (!reached[node]) mark_audience(listeners, leader = node, reached);
  }
  reached.assign(graph.size, false);
  mark_audience(listeners, leader, reached);
  const auto deaf = std::find(reached.begin(), reached.end(), false);
  if (deaf == reached.end()) return std::nullopt;
  return std::pair(static_cast<std::uint32_t>(deaf - reached.begin()), leader);
}

// Lets random phases diffuse. Once the faster modes have gone, the slopes over the phases give the
// rate of what is left, long before that has faded itself.
double slowest_rate(const Graph& graph, double largest_row) {
  constexpr double kMostWork = 1e8;
  constexpr double kFaded = 1e-9;
  std::vector<double> phases(graph.size);
  std::vector<double> slopes(graph.size);
  for (std::uint32_t i = 0; i < graph.size; ++i)
    phases[i] = draw(0, Stream::audit_choice, 0, i).centred(i);

  const auto steps = static_cast<std::size_t>(kMostWork) / (graph.edges.size() + 8 * phases.size());
  double rate = largest_row;
  for (std::size_t step = 0; step < steps && range_of(phases) > kFaded; ++step) {
    for (std::uint32_t i = 0; i < graph.size; ++i) {
      double slope = 0;
      for (std::uint32_t e = graph.first_edge[i]; e < graph.first_edge[i + 1]; ++e)
        slope += std::abs(graph.edges[e].weight) * (phases[graph.edges[e].source] - phases[i]);
      slopes[i] = slope;
    }
    rate = std::min(rate, range_of(slopes) / range_of(phases));
    for (std::uint32_t i = 0; i < graph.size; ++i) phases[i] += slopes[i] / (2 * largest_row);
  }
  return rate;
}

}  // namespace ringsweep

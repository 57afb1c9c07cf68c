#include "host/theory/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "ringsweep/errors.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

// Rows that were normalised in single precision, or saved with seven digits, count as equal.
constexpr double kRowRounding = 1e-6;

std::span<const Edge> row_of(const Graph& graph, std::uint32_t listener) {
  return std::span(graph.edges)
      .subspan(graph.first_edge[listener],
               graph.first_edge[listener + 1] - graph.first_edge[listener]);
}

double size_of_row(const Graph& graph, std::uint32_t listener) {
  double size = 0;
  for (const Edge& edge : row_of(graph, listener)) size += std::abs(edge.weight);
  return size;
}

void add_lattice_inputs(const GraphRecipe& recipe, std::uint32_t i, std::vector<Edge>& edges) {
  const std::uint32_t columns = recipe.columns;
  const std::uint32_t column = i % columns;
  const auto add = [&](bool inside, std::uint32_t source) {
    if (inside || recipe.periodic) edges.push_back({source, 1});
  };
  add(column + 1 < columns, i - column + (column + 1) % columns);
  add(i + columns < recipe.size, (i + columns) % recipe.size);
  add(column > 0, i - column + (column + columns - 1) % columns);
  add(i >= columns, (i + recipe.size - columns) % recipe.size);
}

void add_inputs(const GraphRecipe& recipe, std::uint32_t i, std::vector<Edge>& edges) {
  const std::uint32_t size = recipe.size;
  if (recipe.topology == Topology::lattice) return add_lattice_inputs(recipe, i, edges);
  const std::uint32_t ahead =
      recipe.topology == Topology::all_to_all ? size - 1 : recipe.neighbours;
  for (std::uint32_t k = 1; k <= ahead; ++k) {
    edges.push_back({(i + k) % size, 1});
    if (recipe.topology == Topology::two_way_ring) edges.push_back({(i + size - k) % size, 1});
  }
}

// The longest of the shortest paths from a few oscillators, against the edges.
double depth_of(const Graph& graph) {
  std::vector<std::uint32_t> depths(graph.size, 0);
  std::vector<std::uint32_t> queue;
  for (std::uint32_t root = 0; root < graph.size; ++root) {
    if (depths[root] != 0) continue;
    depths[root] = 1;
    queue.assign(1, root);
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const Edge& edge : row_of(graph, queue[next])) {
        if (depths[edge.source] != 0) continue;
        depths[edge.source] = depths[queue[next]] + 1;
        queue.push_back(edge.source);
      }
    }
  }
  return *std::max_element(depths.begin(), depths.end());
}

void normalise(KnownGraph& graph) {
  for (std::uint32_t i = 0; i < graph.size; ++i) {
    const double sum = graph.sum_of_row(i);
    if (!row_of(graph, i).empty() && !(sum > kRowRounding * size_of_row(graph, i))) {
      throw BadInput(
          fmt::format("the weights into node {} sum to {:g}, which they cannot be divided by. Set "
                      "model.normalise = false",
                      i, sum));
    }
    for (std::uint32_t e = graph.first_edge[i]; e < graph.first_edge[i + 1]; ++e)
      graph.edges[e].weight /= sum;
  }
}

void measure_delays(KnownGraph& graph) {
  if (graph.edges.empty()) return;
  double weights = 0;
  double excess = 0;  // summed as differences, so that equal delays have exactly their own mean
  const double first = graph.shortest_delay = graph.longest_delay = graph.edges.front().delay;
  for (const Edge& edge : graph.edges) {
    graph.shortest_delay = std::min(graph.shortest_delay, edge.delay);
    graph.longest_delay = std::max(graph.longest_delay, edge.delay);
    weights += std::abs(edge.weight);
    excess += std::abs(edge.weight) * (edge.delay - first);
  }
  graph.mean_delay = first + excess / weights;
}

void finish(KnownGraph& graph) {
  if (graph.recipe.normalise) normalise(graph);
  graph.row_sum = graph.sum_of_row(0);
  for (std::uint32_t i = 0; i < graph.size; ++i) {
    graph.largest_row = std::max(graph.largest_row, size_of_row(graph, i));
    const double sum = graph.sum_of_row(i);
    if (!graph.odd_row && !(sum > 0 && std::abs(sum - graph.row_sum) <= kRowRounding * sum))
      graph.odd_row = i;
  }
  measure_delays(graph);
  graph.span = (graph.two_way ? 2 : 1) * depth_of(graph);
}

// Each row must be sorted by source.
bool is_two_way(const Graph& graph) {
  const auto by_source = [](const Edge& a, const Edge& b) { return a.source < b.source; };
  for (std::uint32_t i = 0; i < graph.size; ++i) {
    for (const Edge& edge : row_of(graph, i)) {
      const std::span<const Edge> back = row_of(graph, edge.source);
      if (!std::binary_search(back.begin(), back.end(), Edge{i}, by_source)) return false;
    }
  }
  return true;
}

bool is_one_way_ring(const Graph& graph) {
  std::uint32_t node = 0;
  for (std::uint32_t length = 1; length <= graph.size; ++length) {
    if (row_of(graph, node).size() != 1) return false;
    node = row_of(graph, node).front().source;
    if (node == 0) return length == graph.size;
  }
  return false;
}

double steepest(const Graph& graph, std::span<const double> pattern, double sign) {
  if (graph.mean_field) return 0;
  double rise = -INFINITY;
  for (std::uint32_t i = 0; i < graph.size; ++i) {
    for (const Edge& edge : row_of(graph, i))
      rise = std::max(rise, sign * (pattern[edge.source] - pattern[i]));
  }
  return graph.edges.empty() ? 0 : rise;
}

}  // namespace

double KnownGraph::sum_of_row(std::uint32_t listener) const {
  double sum = 0;
  for (const Edge& edge : row_of(*this, listener)) sum += edge.weight;
  return sum;
}

std::string KnownGraph::outline() const {
  std::string text =
      fmt::format("{} nodes, {} directed edges", count_text(size), count_text(edges.size()));
  if (longest_delay > 0)
    text += fmt::format(", delays from {:g} to {:g}", shortest_delay, longest_delay);
  std::vector<std::uint32_t> deaf;
  for (std::uint32_t i = 0; i < size; ++i) {
    if (row_of(*this, i).empty()) deaf.push_back(i);
  }
  if (deaf.empty()) return text;
  return text + fmt::format(", no input to node {} (from 0){}", deaf.front(),
                            deaf.size() > 1 ? fmt::format(" and {} more", deaf.size() - 1) : "");
}

double KnownGraph::steepest_rise(std::span<const double> pattern) const {
  return steepest(*this, pattern, 1);
}

double KnownGraph::steepest_fall(std::span<const double> pattern) const {
  return steepest(*this, pattern, -1);
}

double count_edges(const GraphRecipe& recipe) {
  const double size = recipe.size;
  if (recipe.topology == Topology::all_to_all) return recipe.mean_field ? 1 : size * (size - 1);
  if (recipe.topology == Topology::lattice) return 4 * size;
  return recipe.topology == Topology::two_way_ring ? 2 * size * recipe.neighbours : size;
}

KnownGraph build_graph(const GraphRecipe& recipe) {
  KnownGraph graph;
  graph.recipe = recipe;
  graph.size = recipe.size;
  graph.columns = recipe.columns;
  graph.two_way = recipe.topology != Topology::ring;
  if (recipe.topology == Topology::lattice) {
    graph.labelling = recipe.periodic ? Labelling::torus : Labelling::sheet;
  } else if (recipe.topology != Topology::all_to_all) {
    graph.labelling = Labelling::cycle;
  }
  if (recipe.mean_field) {
    const double others = recipe.size - 1;
    graph.mean_field = true;
    graph.largest_row = graph.row_sum = recipe.normalise ? 1 : others;
    graph.edges = {{0, graph.row_sum / others}};
    return graph;
  }
  graph.first_edge = {0};
  for (std::uint32_t i = 0; i < recipe.size; ++i) {
    add_inputs(recipe, i, graph.edges);
    graph.first_edge.push_back(static_cast<std::uint32_t>(graph.edges.size()));
  }
  finish(graph);
  return graph;
}

KnownGraph graph_of_links(const GraphRecipe& recipe, std::vector<Link> links) {
  std::erase_if(links, [](const Link& link) { return link.weight == 0; });
  std::sort(links.begin(), links.end(), [](const Link& a, const Link& b) {
    return std::tie(a.target, a.source, a.delay, a.weight) <
           std::tie(b.target, b.source, b.delay, b.weight);
  });
  KnownGraph graph;
  graph.recipe = recipe;
  graph.size = recipe.size;
  graph.first_edge.assign(recipe.size + 1, 0);
  for (const Link& link : links) {
    ++graph.first_edge[link.target + 1];
    graph.edges.push_back({link.source, link.weight, link.delay});
  }
  std::partial_sum(graph.first_edge.begin(), graph.first_edge.end(), graph.first_edge.begin());
  graph.two_way = is_two_way(graph);
  if (is_one_way_ring(graph)) graph.labelling = Labelling::cycle;
  finish(graph);
  return graph;
}

}  // namespace ringsweep

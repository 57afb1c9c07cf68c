#include "host/theory/graph_modes.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {
namespace {

using Mode = std::complex<double>;

double wave(std::uint32_t number, std::uint32_t length) {
  return std::cos(kTwoPi * number / length);
}

Mode ring_mode(const GraphRecipe& recipe, std::uint32_t number) {
  if (recipe.topology == Topology::ring) return std::polar(1.0, kTwoPi * number / recipe.size);
  double sum = 0;
  for (std::uint32_t k = 1; k <= recipe.neighbours; ++k)
    sum += wave(number * k % recipe.size, recipe.size);
  return sum / recipe.neighbours;
}

std::vector<Mode> dense_modes(const KnownGraph& graph) {
  Eigen::MatrixXd weights = Eigen::MatrixXd::Zero(graph.size, graph.size);
  for (std::uint32_t i = 0; i < graph.size; ++i) {
    const double sum = graph.sum_of_row(i);
    for (std::uint32_t e = graph.first_edge[i]; e < graph.first_edge[i + 1]; ++e)
      weights(i, graph.edges[e].source) += graph.edges[e].weight / sum;
  }
  // A loop is the classic case on which the QR method stalls, and a shift breaks its symmetry.
  const Eigen::EigenSolver<Eigen::MatrixXd> solver(
      weights + Eigen::MatrixXd::Identity(graph.size, graph.size), false);
  if (solver.info() != Eigen::Success)
    throw RunFailure("the eigenvalues of the graph's weights did not converge");

  constexpr double kRounding = 1e-11;
  std::vector<Mode> modes;
  for (Eigen::Index k = 0; k < solver.eigenvalues().size(); ++k) {
    const Mode mode = solver.eigenvalues()[k] - 1.0;
    if (mode.imag() < -kRounding) continue;
    modes.push_back(std::abs(mode - 1.0) < kRounding ? 1.0
                    : std::abs(mode) < kRounding     ? 0.0
                                                     : mode);
  }
  modes.erase(std::min_element(modes.begin(), modes.end(), [](Mode a, Mode b) {
    return std::abs(a - 1.0) < std::abs(b - 1.0);
  }));
  return modes;
}

}  // namespace

bool has_closed_form(const GraphRecipe& recipe) {
  return recipe.topology != Topology::file && recipe.periodic;
}

std::vector<Mode> graph_modes(const KnownGraph& graph) {
  const GraphRecipe& recipe = graph.recipe;
  if (!has_closed_form(recipe)) return dense_modes(graph);
  if (recipe.topology == Topology::all_to_all) return {long_wave(recipe)};
  std::vector<Mode> modes;
  if (recipe.topology != Topology::lattice) {
    for (std::uint32_t number = 1; number <= recipe.size / 2; ++number)
      modes.push_back(ring_mode(recipe, number));
    return modes;
  }
  const std::uint32_t rows = recipe.size / recipe.columns;
  for (std::uint32_t y = 0; y <= rows / 2; ++y) {
    for (std::uint32_t x = y == 0 ? 1 : 0; x <= recipe.columns / 2; ++x)
      modes.emplace_back((wave(x, recipe.columns) + wave(y, rows)) / 2);
  }
  return modes;
}

Mode long_wave(const GraphRecipe& recipe) {
  if (recipe.topology == Topology::file) return 0;
  if (recipe.topology == Topology::all_to_all) return -1.0 / (recipe.size - 1);
  if (recipe.topology != Topology::lattice) return ring_mode(recipe, 1);
  return (1 + wave(1, std::max(recipe.columns, recipe.size / recipe.columns))) / 2;
}

}  // namespace ringsweep

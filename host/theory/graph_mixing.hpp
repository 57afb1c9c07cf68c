// Whether the parts of a graph hold each other's phases, and how firmly.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "ringsweep/network.hpp"

namespace ringsweep {

// Two nodes that hear no common source, however indirectly. A node counts as its own source.
std::optional<std::pair<std::uint32_t, std::uint32_t>> strangers_in(const Graph& graph);

// An estimate of the rate at which the slowest difference of phases fades under
// x_i' = Σ_j |w_ij|(x_j - x_i). The graph must have no strangers.
double slowest_rate(const Graph& graph, double largest_row);

}  // namespace ringsweep

// The eigenvalues of a graph's weights over their common row sum, without the 1 that belongs to a
// shift of all phases. Of two conjugates, or of equal ones, some may be left out.
#pragma once

#include <complex>
#include <vector>

#include "host/theory/graph.hpp"

namespace ringsweep {

// Beyond this size, only graphs with a closed form have their modes found.
inline constexpr std::uint32_t kMaxDenseModes = 1024;

bool has_closed_form(const GraphRecipe& recipe);
std::vector<std::complex<double>> graph_modes(const KnownGraph& graph);

// Without any matrix: a mode that fades at least as fast as the slowest.
std::complex<double> long_wave(const GraphRecipe& recipe);

}  // namespace ringsweep

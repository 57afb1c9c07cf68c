// What a back end needs of any network but the paper's own ring:
//
//   x_i' = ω_i + κ_i Σ_j w_ij f(x_j(t - τ_ij) - x_i(t)) + σ ξ_i(t)
#pragma once

#include <cstdint>
#include <vector>

namespace ringsweep {

inline constexpr std::uint32_t kMaxEdges = 1U << 22;
inline constexpr std::uint32_t kMaxHarmonics = 32;

// One input of an oscillator.
struct Edge {
  std::uint32_t source = 0;
  double weight = 0;
  double delay = 0;  // of its own, before the factor; 0 where all share model.tau
};

// What names a state; see numerics/network_labels.hpp.
enum class Labelling : std::uint8_t {
  cycle,  // every oscillator's first edge, which together form one loop
  torus,  // on a lattice, the first edges come from the right and from below, if there are such
  sheet,
  order,
};

struct Graph {
  std::uint32_t size = 0;
  std::uint32_t columns = 0;  // of a lattice
  Labelling labelling = Labelling::order;
  // One edge then stands for all, with their weight and delay, and first_edge is empty.
  bool mean_field = false;
  std::vector<std::uint32_t> first_edge;  // by listener, and then the end
  std::vector<Edge> edges;
};

// The term amplitude·sin 2π(order·θ + shift) of f, for θ in turns.
struct Harmonic {
  double order = 1;
  double amplitude = 0;
  double shift = 0;
};

enum class Law : std::uint8_t { same, given, normal, uniform, lorentzian };

// How ω or κ differs among the oscillators, about the cell's value.
struct Variation {
  Law law = Law::same;
  double cutoff = 0;  // in widths: a Lorentzian draw that is further out is put there
  const double* deviations = nullptr;  // if they are given
};

// The radices with which a label of several integers is packed into one. They are the same for all
// cells of a sweep.
struct LabelCode {
  std::int32_t columns = 1;
  std::int32_t rows = 1;
  std::int32_t details = 1;
};

// What a Cell has in addition. An edge's delay is common_delay + delay_factor·Edge::delay, less the
// pattern's rise along it.
struct NetworkCell {
  double common_delay = 0;
  double delay_factor = 0;
  double mean_delay = 0;
  double omega_width = 0;
  double kappa_width = 0;
  double reach = 0;  // no frequency is further from ω, noise and Lorentzian tails aside
  // These four are of a Lorentzian ω; see numerics/refinement.hpp.
  double pull = 0;             // bounds the coupling term
  double sharpness = 0;        // how much faster than θ the harmonics turn
  double furthest = 0;         // the largest distance from ω that a step may have to follow
  double averaged_beyond = 0;  // from there on, a mean field's coupling may be averaged
  double noise = 0;
  double sweep_step = 0;  // before an instance or the audit shortens it. Noise is constant over it
  double tolerance = 0;   // settle: of the frequencies
  double check_time = 0;  // settle: how long they must agree

  bool operator==(const NetworkCell&) const = default;
};

// The pointers are into host or device memory.
struct NetworkView {
  const std::uint32_t* first_edge = nullptr;
  const Edge* edges = nullptr;
  const Harmonic* harmonics = nullptr;
  std::uint32_t edge_count = 0;
  std::uint32_t harmonic_count = 0;
  std::uint32_t columns = 0;
  Labelling labelling = Labelling::order;
  bool mean_field = false;
  bool own_history = false;  // each oscillator's history has its own ω, not the cell's frequency
  Variation omega{};
  Variation kappa{};
  LabelCode code{};
};

// What the scratch memory of one instance depends on.
struct NetworkShape {
  std::uint32_t size = 0;
  std::uint32_t edges = 0;
  std::int32_t slots = 0;
  bool crossings = false;
};

}  // namespace ringsweep

// The synchronous states of a network with one delay whose rows have equal sums: the roots of
// Ω = ω + κ f(-Ωτ), where κ includes that sum. Their pull is κ f'(-Ωτ).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/theory/synchronous_states.hpp"
#include "ringsweep/network.hpp"

namespace ringsweep {

// f, without the terms that are 0.
struct Coupling {
  std::vector<Harmonic> terms{{1, 1, 0}};

  // From the factors of sin kθ and cos kθ, for k = 1, 2 ...
  static Coupling of_series(std::vector<double> sines, std::vector<double> cosines);

  // A positive multiple of sin θ.
  [[nodiscard]] bool is_sine() const {
    return terms.size() == 1 && terms[0].order == 1 && terms[0].shift == 0;
  }
  // Bounds the size of f's derivative of this order.
  [[nodiscard]] double bound(int derivative) const;
};

// By ascending frequency.
std::vector<SynchronousState> synchronous_states(const RingParameters& ring, const Coupling& f);

// The state with the largest positive pull, of this branch or else of any, leaving out Ω = 0 then.
// A tie goes to the larger Ω.
std::optional<SynchronousState> strongest_state(const RingParameters& ring, const Coupling& f,
                                                std::optional<double> branch);

}  // namespace ringsweep

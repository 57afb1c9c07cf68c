// The stable locked states of a ring: N(θ + Ωτ) = 2πW with Ω = ω + κ sin θ and |θ| < π/2.
#pragma once

#include <optional>
#include <span>

#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {

struct RingParameters {
  double omega = 0;
  double kappa = 0;
  double tau = 0;  // the mean delay
};

// The angle of the state with W/N = `winding_per_oscillator` solves θ + κτ sin θ = this.
inline double locking_excess(const RingParameters& ring, double winding_per_oscillator) {
  return kTwoPi * winding_per_oscillator - ring.omega * ring.tau;
}

// θ and Ω of the stable state with W/N = `winding_per_oscillator`, if there is one. A whole number
// l gives the synchronous state of branch l.
std::optional<double> locked_angle(const RingParameters& ring, double winding_per_oscillator);
std::optional<double> locked_frequency(const RingParameters& ring, double winding_per_oscillator);
// The same for ascending winding numbers, to within rounding, with NaN where there is no state.
void locked_frequencies(const RingParameters& ring, unsigned size, std::span<const double> windings,
                        std::span<double> frequencies);

// The branch of the stable synchronous state with the largest cos Ωτ, leaving out Ω = 0. A tie goes
// to the larger Ω.
std::optional<double> strongest_branch(const RingParameters& ring);

// The winding numbers of all stable states, both ends included.
struct WindingRange {
  double lowest;
  double highest;

  [[nodiscard]] double count() const { return highest - lowest + 1; }
};
WindingRange stable_windings(const RingParameters& ring, unsigned size);

}  // namespace ringsweep

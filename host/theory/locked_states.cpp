#include "host/theory/locked_states.hpp"

#include <cmath>

namespace ringsweep {
namespace {

bool exists(const RingParameters& ring, double winding_per_oscillator) {
  return std::abs(locking_excess(ring, winding_per_oscillator)) <
         kTwoPi / 4 + ring.kappa * ring.tau;
}

}  // namespace

std::optional<double> locked_angle(const RingParameters& ring, double winding_per_oscillator) {
  if (!exists(ring, winding_per_oscillator)) return std::nullopt;
  const double target = locking_excess(ring, winding_per_oscillator);
  const double gain = ring.kappa * ring.tau;

  // The left side is concave on [0, π/2], so from 0 Newton's method climbs to the root and never
  // passes it.
  double angle = std::abs(target) / (1 + gain);
  while (true) {
    const double sine = std::sin(angle);
    const double climb = (std::abs(target) - angle - gain * sine) / (1 + gain * std::cos(angle));
    if (!(climb > 1e-15 * angle)) return std::copysign(angle, target);
    angle += climb;
  }
}

std::optional<double> locked_frequency(const RingParameters& ring, double winding_per_oscillator) {
  const std::optional<double> angle = locked_angle(ring, winding_per_oscillator);
  if (!angle) return std::nullopt;
  return ring.omega + ring.kappa * std::sin(*angle);
}

std::optional<double> strongest_branch(const RingParameters& ring) {
  // cos Ωτ = cos θ, and |θ| grows with the distance of the branch from ωτ/2π.
  constexpr double kTie = 1e-13;
  const double branch =
      ring.omega == 0 ? 1 : std::floor(ring.omega * ring.tau / kTwoPi + 0.5 + kTie);
  if (!exists(ring, branch)) return std::nullopt;
  return branch;
}

WindingRange stable_windings(const RingParameters& ring, unsigned size) {
  const double centre = size * ring.omega * ring.tau / kTwoPi;
  const double reach = size * (0.25 + ring.kappa * ring.tau / kTwoPi);
  WindingRange range{std::floor(centre - reach), std::ceil(centre + reach)};
  // At the very ends, exists() has the last word.
  while (range.lowest < centre && !exists(ring, range.lowest / size)) ++range.lowest;
  while (range.highest > centre && !exists(ring, range.highest / size)) --range.highest;
  return range;
}

}  // namespace ringsweep

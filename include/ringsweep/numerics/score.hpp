// The order parameter r and the mismatch 1 - r of a ring at one time.
#pragma once

#include "ringsweep/numerics/portable.hpp"
#include "ringsweep/results.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep {

// Sums over the oscillators of exp(i(ψ_j - ψ_0)) - 1 and its squared length, where ψ_j = y_j +
// Ωp_j.
struct ChordSums {
  double x;
  double y;
  double square;
};

// 1 - r² is the variance of the unit vectors, so a good match never subtracts two numbers near 1.
template <class Real>
RINGSWEEP_PORTABLE Outcome score_outcome(const ChordSums& sums, std::uint32_t size,
                                         std::int32_t winding) {
  const double x = sums.x / size;
  const double y = sums.y / size;
  const double variance = larger(sums.square / size - x * x - y * y, 0.0);
  const bool close = variance < 0.5;
  const double order = std::sqrt(close ? 1 - variance : (1 + x) * (1 + x) + y * y);
  const double mismatch = close ? variance / (1 + order) : 1 - order;
  return {.order = static_cast<Real>(order),
          .mismatch = static_cast<Real>(mismatch),
          .winding = winding};
}

// A phase of the rotating frame, as radians of the fixed frame in [0, 2π).
template <class Real>
RINGSWEEP_PORTABLE double fixed_frame_phase(const Cell& cell, double time, Real phase) {
  const double turns = wrap_turns(cell.omega * time / kTwoPi) + phase;
  const auto radians = static_cast<Real>(kTwoPi * (turns - std::floor(turns)));
  return radians < static_cast<Real>(kTwoPi) ? radians : 0;
}

RINGSWEEP_PORTABLE FixedSum fixed_point(double value) {
  constexpr auto kLimb = static_cast<double>(std::uint64_t{1} << FixedSum::kLimbBits);
  const double high = std::floor(value * kLimb);
  return {static_cast<std::uint64_t>(high),
          static_cast<std::uint64_t>((value * kLimb - high) * kLimb)};
}

RINGSWEEP_PORTABLE ScoreSums score_sums(const Cell& cell, const Outcome& outcome) {
  return {fixed_point(outcome.order), fixed_point(outcome.mismatch),
          outcome.mismatch < cell.threshold ? 1U : 0U};
}

RINGSWEEP_PORTABLE ScoreSums operator+(const ScoreSums& a, const ScoreSums& b) {
  return {{a.order.high + b.order.high, a.order.low + b.order.low},
          {a.mismatch.high + b.mismatch.high, a.mismatch.low + b.mismatch.low},
          a.accepted + b.accepted};
}

}  // namespace ringsweep

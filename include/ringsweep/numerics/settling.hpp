// The stopping rule: once every cos θ_j > 0, the winding number is final.
#pragma once

#include "ringsweep/numerics/start.hpp"
#include "ringsweep/numerics/time_grid.hpp"
#include "ringsweep/results.hpp"

namespace ringsweep {

// The band |θ| < π/2 in turns, less a margin far above the rounding of θ.
inline constexpr double kBandEdge = 0.25 - 1e-4 / kTwoPi;

// The grid points between which a cell's rings are tested against the rule.
struct SettleWindow {
  std::int32_t first;
  std::int32_t last;

  [[nodiscard]] RINGSWEEP_PORTABLE bool stops(std::int32_t n, bool inside_band) const {
    return n >= (inside_band ? smaller(first, last) : last);
  }
};

RINGSWEEP_PORTABLE SettleWindow settle_window(const Cell& cell) {
  return {steps_to_reach(cell.rule_from, cell.step), steps_to_reach(cell.end_time, cell.step)};
}

// The part of a step after which |θ| came under the edge, taken as a straight line.
template <class Real>
RINGSWEEP_PORTABLE Real entry_fraction(Real before, Real after) {
  const auto edge = static_cast<Real>(kBandEdge);
  return before < edge ? Real{0} : (before - edge) / (before - after);
}

// The outcome of a ring that stops at grid point n, from its largest |θ_j| there and one step
// before.
template <class Real>
RINGSWEEP_PORTABLE Outcome settle_outcome(const Cell& cell, std::int32_t n, Real widest_before,
                                          Real widest, std::int32_t winding) {
  const auto edge = static_cast<Real>(kBandEdge);
  const Outcome undecided{.event_time = -1};
  if (!(widest < edge) || n < steps_to_reach(cell.rule_from, cell.step)) return undecided;

  const Real fraction = entry_fraction(widest_before, widest);
  const double entered = n == 0 ? 0 : (n - 1 + static_cast<double>(fraction)) * cell.step;
  const auto time = static_cast<Real>(larger(entered, cell.rule_from));
  if (time > static_cast<Real>(cell.end_time)) return undecided;
  return {.event_time = time, .winding = winding};
}

// The first of the times asked for by which a ring had settled; time_count if it never did.
template <class Real>
RINGSWEEP_PORTABLE std::uint32_t settled_by(const WorkView& work, const Outcome& outcome) {
  if (outcome.winding == kNoWinding) return work.time_count;
  // A bisection without branches, which would be taken at random.
  std::uint32_t low = 0;
  for (std::uint32_t count = work.time_count; count > 1; count -= count / 2) {
    const auto time = static_cast<Real>(work.earlier_times[low + count / 2 - 1]);
    low += outcome.event_time > time ? count / 2 : 0;
  }
  return low;
}

inline constexpr std::size_t kTurnNotKept = ~std::size_t{0};

// The place of oscillator j in Results::turns.
RINGSWEEP_PORTABLE std::size_t turn_place(const WorkView& work, const Group& group,
                                          std::uint32_t offset, std::uint32_t j) {
  const std::size_t ring = group.first_ring + offset;
  if (work.start != StartKind::ray) return ring * work.size + j;
  if (j == group.cell.site) return 2 * ring + 1;
  return next_site(work, j) == group.cell.site ? 2 * ring : kTurnNotKept;
}

}  // namespace ringsweep

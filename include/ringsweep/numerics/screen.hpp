// Labels without integrating the whole ring; docs/method.md derives them.
//
// The band holds each θ_j by itself. While oscillator j hears the straight history, θ_j has a
// closed form, so a screen on θ_j(0) decides most oscillators at once. Each of the others is the
// head of a chain: the few neighbours that it has heard by the time that it enters the band.
// Angles are in turns, and times in units of 1/κ.
#pragma once

#include <limits>

#include "ringsweep/numerics/delay_line.hpp"
#include "ringsweep/numerics/settling.hpp"
#include "ringsweep/numerics/start.hpp"

namespace ringsweep {

// The constants of θ' = drift - sin θ, which θ_j obeys while oscillator j hears the history.
template <class V>
struct Flow {
  V drift;       // (Ω_h - ω)/κ. Beyond ±1 the history is steep, and θ rotates
  V rate;        // √|1 - drift²|
  V least_gain;  // θ cannot pass a fixed point, which bounds how far it moves
  V most_gain;
};

RINGSWEEP_PORTABLE double history_drift(const Cell& cell) {
  return (cell.history_frequency - cell.omega) / cell.kappa;
}

// At the edge itself, a small rate gives the limit of the formulas.
RINGSWEEP_PORTABLE double drift_rate(double drift) {
  return larger(std::sqrt(std::fabs((1 - drift) * (1 + drift))), 1e-12);
}

// The stretch of a chain's time between the joining of one member and that of the next. Its steps
// divide it, so that no breakpoint falls inside one.
template <class Real>
struct Segment {
  Real step;
  Real count;  // fewer than fill it, if the horizon comes first

  // When the head entered the band, by its angles around the step after which `left` remained.
  [[nodiscard]] RINGSWEEP_PORTABLE Real entry(Real from, Real left, Real before, Real after) const {
    return from + (count - left - 1 + entry_fraction(std::fabs(before), std::fabs(after))) * step;
  }
};

// What the screen and the chains need of one group, in the precision of the run.
template <class Real>
struct Screen {
  Flow<Real> flow;
  // A start within `radius` of k + `centre` is inside the band of the turn k + `gained` by τ_j.
  Real centre;
  Real radius;
  std::int32_t gained;

  Real step;     // the longest that a chain may take
  Real horizon;  // the time limit, and a step to spare
  Real longest;  // the cell's longest delay, with its spread
  bool equal_delays;
  HistoryLag<Real> lag;   // over the longest delay
  Segment<Real> segment;  // of the longest delay
  std::uint32_t most_members;

  // Where few sites move, the others start inside the band, and only a list is looked at.
  bool listed;
  std::uint32_t count;           // of the oscillators to look at; 0 if whole rings are integrated
  std::uint32_t first_listed;    // in ScreenPlan::listed
  std::int32_t resting_winding;  // the others' part of W
};

// Entry times that are none. They are the largest, so they survive a maximum over the ring.
template <class Real>
inline constexpr Real kPastHorizon = std::numeric_limits<Real>::max();
template <class Real>
inline constexpr Real kTooDeep = std::numeric_limits<Real>::infinity();

// The time for which an oscillator hears the history. Under a steep history θ gains a turn in each
// period, and those are taken out in double precision.
template <class Real>
struct HistorySpan {
  Real length;
  Real periods;  // within ±½
  std::int32_t turns;
};

template <class Real>
RINGSWEEP_PORTABLE HistorySpan<Real> history_span(const Cell& cell, const Flow<Real>& flow,
                                                  double delay) {
  const auto length = static_cast<Real>(cell.kappa * delay);
  if (std::fabs(flow.drift) <= 1) return {length, 0, 0};
  const double drift = history_drift(cell);
  const double periods = drift_rate(drift) * cell.kappa * delay / kTwoPi;
  const auto whole = static_cast<std::int32_t>(std::rint(periods));
  return {length, static_cast<Real>(wrap_turns(periods)), flow.drift > 0 ? whole : -whole};
}

// θ_j(0), with the start phases and Ω_h·τ_j each taken within half a turn of 0.
template <class Real>
RINGSWEEP_PORTABLE Real start_angle(const WorkView& work, const Group& group, std::uint32_t offset,
                                    std::uint32_t j, double delay) {
  const std::uint32_t sender = next_site(work, j);
  Draw bits = start_draw(work, group, offset, j);
  const auto own = static_cast<Real>(start_phase(work, group, offset, j, bits));
  if (sender % kSitesPerDraw == 0) bits = start_draw(work, group, offset, sender);
  return static_cast<Real>(start_phase(work, group, offset, sender, bits)) +
         history_lag<Real>(group.cell, delay).offset - own;
}

template <class Real>
RINGSWEEP_PORTABLE Segment<Real> divide_segment(Real length, Real longest_step) {
  constexpr auto kRounding = static_cast<Real>(1e-3);
  const Real count = larger(std::ceil(length / longest_step - kRounding), Real{1});
  return {length / count, count};
}

template <class Real>
RINGSWEEP_PORTABLE Segment<Real> segment_of(const Screen<Real>& screen, Real from, Real length) {
  if (length == screen.longest && from + length <= screen.horizon) return screen.segment;
  const auto [step, count] = divide_segment(length, screen.step);
  if (from + length <= screen.horizon || length == 0) return {step, count};
  return {step, smaller(count, std::floor((screen.horizon - from) / step) + 1)};
}

// The turn of a head that has just entered a band at `angle`, from the gap above the turn `below`.
template <class Real>
RINGSWEEP_PORTABLE std::int32_t entered_turn(std::int32_t below, Real angle) {
  return below + (angle < 0 ? 1 : 0);
}

// The outcome of a ring whose last oscillator entered the band at `entered`.
template <class Real>
RINGSWEEP_PORTABLE Outcome screened_outcome(const Cell& cell, Real entered, std::int32_t winding) {
  const Real time =
      larger(entered / static_cast<Real>(cell.kappa), static_cast<Real>(cell.rule_from));
  const bool settled = (entered < kPastHorizon<Real>)&(time <= static_cast<Real>(cell.end_time));
  return {.event_time = settled ? time : -1, .winding = settled ? winding : kNoWinding};
}

}  // namespace ringsweep

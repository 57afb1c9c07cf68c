// Where times and delays fall on a cell's grid of steps. Step n runs from n·h to (n + 1)·h.
#pragma once

#include "ringsweep/numerics/portable.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep {

// A duration in steps. One that misses a grid point only by rounding is put on it.
RINGSWEEP_PORTABLE double in_steps(double duration, double step) {
  const double steps = smaller(duration / step, static_cast<double>(kMaxSteps));
  const double nearest = std::rint(steps);
  return std::fabs(steps - nearest) <= 1e-14 * nearest ? nearest : steps;
}

RINGSWEEP_PORTABLE std::int32_t steps_to_reach(double time, double step) {
  return static_cast<std::int32_t>(std::ceil(in_steps(time, step)));
}

// A time as a step and a fraction of it in [0, 1].
struct Moment {
  std::int32_t step;
  double fraction;
};

RINGSWEEP_PORTABLE Moment moment_of(double time, double step) {
  const std::int32_t index = larger(steps_to_reach(time, step) - 1, 0);
  return {index, in_steps(time, step) - index};
}

RINGSWEEP_PORTABLE double result_time(const WorkView& work, const Cell& cell, std::uint32_t index) {
  return index + 1 < work.time_count ? work.earlier_times[index] : cell.end_time;
}

// The length of a cell's delay lines. One spare slot keeps a step's writes apart from its reads,
// and nothing is kept that the run would end before reading.
RINGSWEEP_PORTABLE std::int32_t history_slots(const Cell& cell) {
  const double longest = in_steps(cell.longest_delay + cell.delay_spread, cell.step);
  const auto lag = static_cast<std::int32_t>(std::floor(longest + 0.5));
  return larger(smaller(lag, steps_to_reach(cell.end_time, cell.step)), 1) + 1;
}

// The straight history's phase after some half steps. Fixed point wraps it without rounding,
// however many turns a steep history makes within one delay.
class HistoryRamp {
 public:
  HistoryRamp() = default;
  RINGSWEEP_PORTABLE explicit HistoryRamp(double turns_per_step)
      : per_half_step_(static_cast<std::uint64_t>(
                           static_cast<std::int64_t>(wrap_turns(turns_per_step / 2) * 0x1p63))
                       << 1U) {}

  template <class Real>
  [[nodiscard]] RINGSWEEP_PORTABLE Real at(std::uint32_t half_steps) const {
    return static_cast<Real>(static_cast<std::int64_t>(per_half_step_ * half_steps)) *
           static_cast<Real>(0x1p-64);
  }

 private:
  std::uint64_t per_half_step_ = 0;
};

// Turns gained in one step by the history, and by an oscillator with sin θ = 1.
RINGSWEEP_PORTABLE double history_rise(const Cell& cell) {
  return (cell.history_frequency - cell.omega) * cell.step / kTwoPi;
}
RINGSWEEP_PORTABLE double coupling_gain(const Cell& cell) {
  return cell.kappa * cell.step / kTwoPi;
}

}  // namespace ringsweep

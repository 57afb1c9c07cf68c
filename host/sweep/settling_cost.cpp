#include "host/sweep/settling_cost.hpp"

#include <algorithm>
#include <cmath>

#include "ringsweep/numerics/screen.hpp"

namespace ringsweep {
namespace {

// What other work costs, in oscillator-steps of a whole ring, as timed on the CPU.
constexpr double kToTakeWholeRing = 100;
constexpr double kToStart = 3;
constexpr double kToScreen = 1;
constexpr double kToFollowHistory = 10;
constexpr double kToAddMember = 20;
constexpr double kToStepMember = 1.2;
constexpr double kToCount = 8;

// In units of 1/κ: how long an oscillator stays outside the band after its own delay on average,
// and a time that hardly one in 10⁸ reaches.
constexpr double kUsualWait = 1.1;
constexpr double kLongestWait = 24;

// Chains add up their steps without compensation, which single precision bears down to this κh.
constexpr double kFinestSingleStep = 1.0 / 512;

// About the share of uniform starts that are outside the band after hearing the history this long.
double open_share(double drift, double length) {
  const double x = std::abs(drift) < 1 ? drift_rate(drift) * length : 0;
  return 0.5 / (1 + x * (0.7 + x * (0.3 + x * 0.35)));
}

double chain_cost(const Cell& cell, double length) {
  const double drift = history_drift(cell);
  const double shortest = cell.kappa * (cell.shortest_delay - cell.delay_spread);
  const double members = 1 + kUsualWait / length;
  const double steps = kUsualWait / std::min(cell.kappa * cell.step, length);
  return kToScreen + kToFollowHistory * open_share(drift, shortest) +
         open_share(drift, length) * members * (kToAddMember + kToStepMember * steps);
}

}  // namespace

SettlingCost settling_cost(const Cell& cell, std::uint32_t size, double moved, double tau,
                           Precision precision, bool curved_history) {
  // Most rings settle within a few 1/κ of the moment from which the rule holds.
  const double looked_at = cell.delay_spread > 0 || cell.rule_from > 0 ? size : moved;
  const double steps = (cell.rule_from + (3 + std::log(looked_at)) / cell.kappa) / cell.step;
  const auto whole_for = [&](double count) { return kToTakeWholeRing + size * (kToStart + count); };
  const double whole_ring = whole_for(std::min(steps, cell.end_time / cell.step));
  const SettlingCost without_chains{0, whole_ring, whole_ring};
  const double length = cell.kappa * tau;
  if (curved_history || !(length > 0) ||
      (precision == Precision::float32 && cell.kappa * cell.step < kFinestSingleStep))
    return without_chains;

  // A ring with a chain that would grow too deep is integrated whole after all.
  const double depth = std::min<double>(std::ceil(kLongestWait / length) + 4, kMaxChainDepth);
  const double too_deep = std::min(looked_at * std::exp(-0.75 * depth * length), 1.0);
  // The time limit is left out, so that it never changes a ring that settles before it.
  const double unlimited = whole_for(steps);
  const double chains = kToCount + looked_at * chain_cost(cell, length) + too_deep * unlimited;
  if (chains >= unlimited) return without_chains;
  return {static_cast<std::uint32_t>(depth), std::min(chains, whole_ring), whole_ring};
}

}  // namespace ringsweep

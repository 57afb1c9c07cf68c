#include "host/sweep/discrepancy.hpp"

#include <algorithm>
#include <cmath>

#include "ringsweep/numerics/network_labels.hpp"

namespace ringsweep {
namespace {

bool labels_agree(const Cell& cell, const Outcome& a, const Outcome& b) {
  if (a.winding == b.winding) return true;
  if (a.winding != kNoWinding && b.winding != kNoWinding) return false;
  // Undecided is no label, and a ring that settles near the limit may fall on either side of it.
  const double settled = (a.winding == kNoWinding ? b : a).event_time;
  return cell.end_time - settled <= std::max(2 * cell.step, cell.end_time / 4);
}

// A NaN must count as a difference, and std::max would drop it.
double distance(double a, double b) { return std::isnan(a - b) ? INFINITY : std::abs(a - b); }

// The branch and the percent of a network's label are rounded, and one state can lie on the edge.
bool only_rounded_apart(const NetworkConfig& network, const Cell& cell, const Trace& a,
                        const Trace& b) {
  if (network.labelling == Labelling::cycle ||
      distance(a.frequency, b.frequency) * cell.network.mean_delay > kAuditTolerance)
    return false;
  const Outcome& left = a.outcomes.front();
  const Outcome& right = b.outcomes.front();
  if (left.winding == kNoWinding || right.winding == kNoWinding) return false;
  if (network.labelling == Labelling::order)
    return distance(left.order, right.order) <= kAuditTolerance;
  return distance(left.winding, right.winding) == branch_unit(network.code);
}

double wrapped(double radians) { return kTwoPi * wrap_turns(radians / kTwoPi); }

// The drift of all oscillators together that the rounding of a long run explains.
double rounding_drift(const Cell& cell) {
  constexpr double kDriftPerUnit = 2e-6;
  return kDriftPerUnit * cell.kappa * cell.end_time;
}

// With noise, a finer step samples the same rough path at more times. Its statistics then differ by
// chance, with a deviation of a sixth of what this returns.
double sampling_error(const Cell& cell, std::size_t size, double length) {
  constexpr double kFewestPanels = 32;
  const double panels = std::max(length / cell.step, kFewestPanels);
  return cell.network.noise * std::sqrt(length / static_cast<double>(size)) / panels;
}

void compare_windows(const Cell& cell, std::size_t size, double time, std::span<const double> a,
                     std::span<const double> b, Discrepancy& found) {
  if (a.empty() || (std::isnan(a.front()) && std::isnan(b.front()))) return;
  const double length = std::max(time - cell.window_from, 0.0);
  for (const std::uint32_t k : {kSynchrony, kMetastability}) {
    found.statistic =
        std::max(found.statistic, distance(a[k], b[k]) - sampling_error(cell, size, length));
  }
  for (std::size_t j = kMeanFrequencies; j < a.size(); ++j)
    found.gained = std::max(found.gained, distance(a[j], b[j]) * length - rounding_drift(cell));
}

// The largest difference of phase, less that drift.
double phase_distance(const Cell& cell, std::span<const double> a, std::span<const double> b) {
  const double allowed = rounding_drift(cell);
  const double drift = std::clamp(wrapped(a[0] - b[0]), -allowed, allowed);
  double largest = 0;
  for (std::size_t j = 0; j < a.size(); ++j) {
    largest = std::max(largest, distance(wrapped(a[j] - b[j]), drift));
  }
  return largest;
}

}  // namespace

Discrepancy discrepancy(const SweepConfig& config, const Cell& cell, const Trace& a,
                        const Trace& b) {
  if (config.task == Task::settle) {
    return {0, !labels_agree(cell, a.outcomes.front(), b.outcomes.front()) &&
                   !(config.network && only_rounded_apart(*config.network, cell, a, b))};
  }

  const std::size_t size = a.phases.size() / a.outcomes.size();
  const std::size_t details = a.window.size() / a.outcomes.size();
  Discrepancy found;
  for (std::size_t time = 0; time < a.outcomes.size(); ++time) {
    const Outcome& left = a.outcomes[time];
    const Outcome& right = b.outcomes[time];
    found.other_winding = found.other_winding || left.winding != right.winding;
    found.radians = std::max({found.radians, distance(left.order, right.order),
                              distance(left.mismatch, right.mismatch),
                              phase_distance(cell, std::span(a.phases).subspan(time * size, size),
                                             std::span(b.phases).subspan(time * size, size))});
    compare_windows(cell, size, a.times[time], std::span(a.window).subspan(time * details, details),
                    std::span(b.window).subspan(time * details, details), found);
  }
  for (std::size_t j = a.phases.size() - size; j < a.phases.size(); ++j)
    found.worst_phase =
        std::max(found.worst_phase, distance(wrapped(a.phases[j] - b.phases[j]), 0));
  return found;
}

}  // namespace ringsweep

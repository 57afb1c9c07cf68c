#include "host/sweep/discrepancy.hpp"

#include <algorithm>
#include <cmath>

#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {
namespace {

bool labels_agree(const Cell& cell, const Outcome& a, const Outcome& b) {
  if (a.winding == b.winding) return true;
  if (a.winding != kNoWinding && b.winding != kNoWinding) return false;
  // Undecided is no label, and a ring that settles near the limit may fall on either side of it.
  const double settled = (a.winding == kNoWinding ? b : a).settle_time;
  return cell.end_time - settled <= std::max(2 * cell.step, cell.end_time / 4);
}

double wrapped(double radians) { return kTwoPi * wrap_turns(radians / kTwoPi); }

// The largest difference of phase, less a drift of all oscillators together that the rounding of a
// long run explains.
double phase_distance(const Cell& cell, std::span<const double> a, std::span<const double> b) {
  constexpr double kDriftPerUnit = 2e-6;
  const double allowed = kDriftPerUnit * cell.kappa * cell.end_time;
  const double drift = std::clamp(wrapped(a[0] - b[0]), -allowed, allowed);
  double largest = 0;
  for (std::size_t j = 0; j < a.size(); ++j) {
    const double distance = std::abs(wrapped(a[j] - b[j] - drift));
    if (std::isnan(distance)) return kOtherLabel;
    largest = std::max(largest, distance);
  }
  return largest;
}

}  // namespace

double discrepancy(Task task, const Cell& cell, const Trace& a, const Trace& b) {
  if (task == Task::settle) {
    return labels_agree(cell, a.outcomes.front(), b.outcomes.front()) ? 0 : kOtherLabel;
  }
  const std::size_t size = a.phases.size() / a.outcomes.size();
  double largest = 0;
  for (std::size_t time = 0; time < a.outcomes.size(); ++time) {
    const double scores = std::abs(a.outcomes[time].order - b.outcomes[time].order) +
                          std::abs(a.outcomes[time].mismatch - b.outcomes[time].mismatch);
    if (a.outcomes[time].winding != b.outcomes[time].winding || std::isnan(scores))
      return kOtherLabel;
    largest = std::max({largest, scores / 2,
                        phase_distance(cell, std::span(a.phases).subspan(time * size, size),
                                       std::span(b.phases).subspan(time * size, size))});
  }
  return largest;
}

}  // namespace ringsweep

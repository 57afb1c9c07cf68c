// How far apart two runs of the same ring are, as the audit sees it.
#pragma once

#include <vector>

#include "host/config/sweep_config.hpp"
#include "ringsweep/results.hpp"

namespace ringsweep {

inline constexpr double kAuditTolerance = 5e-3;

// What one ring did, at each audited time.
struct Trace {
  std::vector<Outcome> outcomes;
  std::vector<double> phases;  // [time][oscillator]
  std::vector<double> window;  // [time][detail], as in Results::details
  std::vector<double> times;
  double frequency = 0;  // at which a network locked
};

struct Discrepancy {
  double radians = 0;  // evolve: the largest difference of a phase or a score
  bool other_winding = false;
  double worst_phase = 0;  // evolve: at the last time, and with any common drift
  double statistic = 0;    // of the synchrony or the metastability
  double gained = 0;       // of a phase that is gained over the window

  [[nodiscard]] bool phases_differ() const { return radians > kAuditTolerance; }
  [[nodiscard]] bool window_differs() const {
    return std::max(statistic, gained) > kAuditTolerance;
  }
  [[nodiscard]] bool differs() const {
    return phases_differ() || window_differs() || other_winding;
  }
};

Discrepancy discrepancy(const SweepConfig& config, const Cell& cell, const Trace& a,
                        const Trace& b);

}  // namespace ringsweep

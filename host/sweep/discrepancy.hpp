// How far apart two runs of the same ring are, as the audit sees it.
#pragma once

#include <vector>

#include "ringsweep/results.hpp"
#include "ringsweep/work.hpp"

namespace ringsweep {

inline constexpr double kAuditTolerance = 5e-3;
// Stands for another label, which no number of radians measures.
inline constexpr double kOtherLabel = 10;

// What one ring did, at each audited time.
struct Trace {
  std::vector<Outcome> outcomes;
  std::vector<double> phases;  // [time][oscillator]
};

// In radians, or kOtherLabel.
double discrepancy(Task task, const Cell& cell, const Trace& a, const Trace& b);

}  // namespace ringsweep

// Guards against too coarse a step and a faulty device alike. Before the sweep, a few of its rings
// are run as the sweep will run them, and again on the CPU as whole rings, in double
// precision at a finer step.
// During the sweep, those rings must repeat their first result bit for bit.
#pragma once

#include <cstdint>
#include <vector>

#include "host/sweep/batches.hpp"
#include "host/sweep/discrepancy.hpp"
#include "host/sweep/resources.hpp"

namespace ringsweep {

struct AuditedRing {
  std::uint64_t cell = 0;
  std::uint64_t sample = 0;
  Outcome outcome;  // at the end time, as the sweep must find it

  bool operator==(const AuditedRing&) const = default;
};

struct AuditReport {
  std::vector<AuditedRing> rings;  // in the order of the sweep
  std::uint64_t sensitive = 0;     // differed, but a nudge changes them as much
  double median_error = 0;         // evolve: of each ring's worst phase, in radians

  bool operator==(const AuditReport&) const = default;
};

// Then nothing that the process has computed can be trusted.
class FaultyHardware : public RunFailure {
 public:
  using RunFailure::RunFailure;
};

// What the fine run of a ring costs, in whole rings of the sweep.
inline constexpr double kAuditCostInRings = 10;

// 1% of the valid rings, at least 1 and at most 256, chosen by the configuration alone. A short
// sweep of large, screened rings has fewer.
std::vector<AuditedRing> choose_audited_rings(const SweepConfig& config, const Survey& survey);

// Throws RunFailure, with the remedy, at a difference that no nudge explains. A subject that gives
// the very bits of a `known` report has passed with it, which saves the long runs.
AuditReport run_audit(const SweepConfig& config, const Survey& survey, const Backend& subject,
                      const Backend& fine, unsigned threads,
                      std::span<const AuditReport> known = {},
                      std::vector<Discrepancy>* each_ring = nullptr);

// Asks `work` for the outcomes of the audited rings in `batch`, and returns those rings.
std::vector<AuditedRing> watch_audited_rings(const AuditReport& report, const Batch& batch,
                                             Work& work);
void check_watched_rings(const SweepConfig& config, std::span<const AuditedRing> rings,
                         const Results& results);

}  // namespace ringsweep

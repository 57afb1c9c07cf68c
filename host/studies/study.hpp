// Searches that take several rounds of rings. Each instance depends on the configuration alone, so
// studies are sharded, journalled and resumed like single rings.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "host/sweep/audit.hpp"
#include "host/sweep/batches.hpp"

namespace ringsweep {

// What one instance found. The study's own header says how to read the bytes.
struct Finding {
  std::uint64_t rings = 0;
  std::string bytes;
};

// Ends a study between two rounds, when the run is told to stop.
class StudyInterrupted : public std::exception {};

// What a study works with. One thread at a time.
struct Workbench {
  const SweepConfig& config;
  CellPlanner& planner;
  Worker& worker;
  const BatchLimits& limits;
  const AuditReport& audit;
  const std::atomic<bool>* stop;

  [[nodiscard]] Results run(const Work& work) const;

  // For starts that the study makes up itself, in turns in Work::given: rows of `phases`, or the
  // amounts along a `ray`.
  [[nodiscard]] Work work_for_given_turns(StartKind start, std::uint32_t size) const;
  // The group's rings are those that are given next. It takes the last sites of the work.
  static Group& add_given_group(const CellPlan& plan, Work& work);

  // How many rings like these one Work may hold.
  [[nodiscard]] std::uint32_t rings_at_once(const Work& work, const CellPlan& plan) const;
};

// One for each instance of the batch's valid pieces, in order.
std::vector<Finding> run_study(const Workbench& bench, const Batch& batch);

// About how large a finding is.
double finding_bytes(const SweepConfig& config, std::uint32_t size);

}  // namespace ringsweep

// The limits within which a cell's numbers keep their meaning.
#pragma once

#include "host/sweep/survey.hpp"

namespace ringsweep {

class CellLimits {
 public:
  explicit CellLimits(const SweepConfig& config);

  // Throws BadInput for a valid cell that is beyond them.
  void check(const CellPlan& plan) const;

 private:
  void check_steps(const CellPlan& plan) const;
  void check_network(const CellPlan& plan) const;
  void check_scan(const CellPlan& plan) const;

  const SweepConfig& config_;
  double largest_start_ = 1;  // of what Cell::start_gain multiplies
  const char* start_key_ = "start.amplitude";
};

// Of the job `states`: throws BadInput once the cells surveyed so far make its tables too large.
void check_state_table(const SweepConfig& config, const Survey& survey);

}  // namespace ringsweep

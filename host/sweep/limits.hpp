// The limits within which a cell's numbers keep their meaning.
#pragma once

#include "host/sweep/cells.hpp"

namespace ringsweep {

class CellLimits {
 public:
  explicit CellLimits(const SweepConfig& config);

  // Throws BadInput for a valid cell that is beyond them.
  void check(const CellPlan& plan) const;

 private:
  const SweepConfig& config_;
  double largest_start_ = 1;  // of what Cell::start_gain multiplies
  const char* start_key_ = "start.amplitude";
};

}  // namespace ringsweep

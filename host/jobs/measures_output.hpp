// The variables that [measures] adds to the job `basins`.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/jobs/layout.hpp"

namespace ringsweep {

// The entropies and the uncertainty exponent of each cell's plane.
class PlaneMeasures {
 public:
  PlaneMeasures(const SweepConfig& config, ResultWriter& writer, const Dimensions& cell_axes);

  // Of the current cell, at one point of the axis `time`.
  std::span<std::int32_t> labels(std::size_t time_point);
  // The measures of a cell that lacks some starts are NaN.
  void finish_cell(const CellPlan& plan, bool is_whole);

 private:
  double radians_per_point(const CellPlan& plan);

  const SweepConfig& config_;
  std::vector<std::int32_t> labels_;
  std::vector<std::size_t> distances_;
  PlaneDirections directions_;

  Variable* basin_entropy_ = nullptr;
  Variable* boundary_entropy_ = nullptr;
  Variable* uncertain_share_ = nullptr;
  Variable* exponent_ = nullptr;
  Variable* error_ = nullptr;
  Variable* prefactor_ = nullptr;
  Variable* crowded_ = nullptr;
  Variable* largest_fitted_ = nullptr;
  Variable* status_ = nullptr;
};

class SettleTimes {
 public:
  SettleTimes(const SweepConfig& config, ResultWriter& writer, const Dimensions& ring_axes,
              const ResultReader* earlier);

  // `counts` are of the rings by the first of the sweep's observations by which they had settled.
  void add_cell(std::span<const std::uint64_t> counts, std::uint64_t samples);

 private:
  const SweepConfig& config_;
  std::vector<double> ends_;  // of the bins
  std::uint64_t cells_ = 0;
  std::optional<EarlierVariable> earlier_;
  Variable* count_ = nullptr;
  Variable* median_ = nullptr;
};

}  // namespace ringsweep

// A recognition's variables for each cell: the rate, and all that stands beside it.
#pragma once

#include <optional>
#include <vector>

#include "host/jobs/cell_layout.hpp"
#include "host/recognition/baselines.hpp"
#include "host/recognition/referee.hpp"

namespace ringsweep {

// One valid cell of the result.
struct CellRates {
  const Round& round;
  double threshold;
  std::vector<double> credits;  // of the test queries
  Share deciding_rate;
};

class RateOutput {
 public:
  RateOutput(const SweepConfig& config, const Roster& roster, const Dimensions& cells,
             ResultWriter& writer);

  // Each cell in order, with one or the other.
  void push(const CellRates& cell, const BaselineCredits& baselines);
  void push_invalid();

  static double bytes_per_cell(const Roster& roster);
  static double confusion_bytes(const Roster& roster);

 private:
  void push_confusion(const CellRates& cell);
  void push_groups(const std::vector<double>& credits);

  const Roster& roster_;
  std::size_t classes_;  // the labels, and "none of these" if it can occur
  std::vector<std::vector<std::size_t>> by_truth_;  // the test queries

  ShareVariables rate_;
  std::optional<ShareVariables> tuning_rate_;
  std::optional<ShareVariables> baseline_rate_;
  std::optional<ShareVariables> baseline_difference_;
  std::optional<ShareVariables> group_rate_;
  std::optional<ShareVariables> false_accept_;
  std::optional<ShareVariables> false_reject_;
  bool sees_slips_ = true;
  Variable* slipped_ = nullptr;
  Variable* confusion_ = nullptr;
  Variable* threshold_used_ = nullptr;
};

}  // namespace ringsweep

// The variables that only a network's results have.
#pragma once

#include <array>
#include <optional>

#include "host/jobs/exact_mean.hpp"

namespace ringsweep {

// What Outcome::winding is stored as, if it means anything.
std::optional<VariableSpec> label_spec(const SweepConfig& config, Task task,
                                       const Dimensions& dimensions);

// The parts of these packed labels, as coordinates along `state`.
void add_label_parts(const NetworkConfig& network, std::span<const double> labels,
                     ResultWriter& writer);

// ω and κ of each oscillator where they differ: once if they are given, and for each instance if
// they are drawn and its phases or frequencies are kept.
class OscillatorOutput {
 public:
  OscillatorOutput(const SweepConfig& config, const Survey& survey, ResultLayout& layout,
                   ResultWriter& writer);

  void record(const PieceResults& part);

 private:
  NetworkView network_;
  std::size_t largest_size_;
  Variable* omega_ = nullptr;
  Variable* kappa_ = nullptr;
};

// Of `basins`: the frequencies at which each instance stopped.
class LockingOutput {
 public:
  LockingOutput(ResultLayout& layout, ResultWriter& writer);

  void record(const PieceResults& part);

 private:
  Variable* frequency_;
  Variable* spread_;
  Variable* order_;
};

// Of `evolve`: what is averaged from output.window_from to T.
class WindowOutput {
 public:
  WindowOutput(const SweepConfig& config, const Survey& survey, ResultLayout& layout,
               ResultWriter& writer, const JobSetting& setting);

  void record(const PieceResults& part);
  void finish_cell(const CellPlan& plan, std::uint64_t samples);

 private:
  void record_instances(const PieceResults& part, std::size_t point);
  [[nodiscard]] std::span<const double> details_of(const PieceResults& part, std::uint32_t rank,
                                                   std::uint32_t offset) const;

  const SweepConfig& config_;
  const ResultLayout& layout_;
  std::size_t largest_size_;
  // The arrays are indexed like the details.
  std::vector<std::array<ExactMean, 2>> sums_;  // of the current cell, by ascending time
  std::array<Variable*, 2> means_{};
  std::array<Variable*, 2> instances_{};
  Variable* frequencies_ = nullptr;
  Variable* exact_sums_ = nullptr;
  std::optional<EarlierVariable> earlier_sums_;
};

}  // namespace ringsweep

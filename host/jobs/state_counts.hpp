// The variables of a basin sweep over the dimension `state`. Which states exist is known only at
// the end, so the counts wait on disk until then.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

#include "host/io/spool.hpp"
#include "host/jobs/layout.hpp"

namespace ringsweep {

struct SampleCount {
  static constexpr std::int64_t kNoExample = -1;

  std::uint64_t count = 0;
  std::int64_t example = kNoExample;  // the first sample
  double frequency = kNaN;            // of that sample, on a network

  void add(const SampleCount& other) {
    if (other.count > 0 && (count == 0 || other.example < example)) {
      example = other.example;
      frequency = other.frequency;
    }
    count += other.count;
  }
};

using CountsByWinding = std::map<std::int32_t, SampleCount>;

// Those of the result that is being extended.
class EarlierCounts {
 public:
  explicit EarlierCounts(const ResultReader& result);

  void add_cell(std::uint64_t cell, CountsByWinding& settled, SampleCount& undecided);

 private:
  std::vector<double> windings_;
  EarlierVariable count_;
  EarlierVariable example_;
  EarlierVariable frequency_;
  EarlierVariable undecided_;
  EarlierVariable undecided_example_;
};

class StateCounts {
 public:
  StateCounts(const SweepConfig& config, const std::filesystem::path& scratch, unsigned threads)
      : config_(config), threads_(threads), spool_(scratch) {}

  // For each cell in order. Only cells at the longest time count towards the totals.
  void add_cell(const CellPlan& plan, std::uint64_t samples, const CountsByWinding& counts,
                bool longest_time);
  void write(ResultWriter& writer, const Dimensions& cell_axes);

 private:
  const SweepConfig& config_;
  unsigned threads_;
  Spool spool_;
  std::uint64_t cells_ = 0;
  std::map<std::int32_t, std::uint64_t> totals_;
};

}  // namespace ringsweep

// What every job's file has in common: the cell's axes, and what is known of each cell beforehand.
#pragma once

#include <string>
#include <vector>

#include "host/io/result_writer.hpp"
#include "host/sweep/cells.hpp"
#include "host/theory/intervals.hpp"

namespace ringsweep {

Dimensions operator+(Dimensions left, const Dimensions& right);

void add_axis(ResultWriter& writer, const Axis& axis);
// For the "low" or "high" end of a share's interval.
VariableSpec bound_of(VariableSpec spec, const std::string& end);

Storage storage_of(const Axis& axis);

// A share with the two ends of its interval.
class ShareVariables {
 public:
  ShareVariables(ResultWriter& writer, const VariableSpec& spec);

  void push(const Share& share) {
    value_.push(share.value);
    low_.push(share.low);
    high_.push(share.high);
  }

 private:
  Variable& value_;
  Variable& low_;
  Variable& high_;
};

class CellLayout {
 public:
  explicit CellLayout(const SweepConfig& config);

  // Of all that begin() and finish_cell() write.
  [[nodiscard]] double file_bytes() const;

  void begin(ResultWriter& writer, bool partial);
  // For each point of ring_axes(), in order.
  void finish_cell(const CellPlan& plan, std::uint64_t samples_done);

  // Those along which the rings differ, and then with the others too.
  [[nodiscard]] const Dimensions& ring_axes() const { return ring_axes_; }
  [[nodiscard]] const Dimensions& cell_axes() const { return cell_axes_; }
  [[nodiscard]] Storage real() const;
  [[nodiscard]] double real_bytes() const { return real() == Storage::float32 ? 4 : 8; }

  // Along the axis `time` as the user gave it, where each point comes among the observations.
  [[nodiscard]] const std::vector<std::uint32_t>& time_ranks() const { return time_ranks_; }
  [[nodiscard]] double time_at(const CellPlan& plan, std::size_t point) const;

 protected:
  const SweepConfig& config_;

 private:
  Dimensions ring_axes_;
  Dimensions cell_axes_;
  std::vector<std::uint32_t> time_ranks_;

  Variable* valid_ = nullptr;
  Variable* step_ = nullptr;
  Variable* samples_done_ = nullptr;
  Variable* reference_branch_ = nullptr;
  Variable* reference_winding_ = nullptr;
  Variable* reference_frequency_ = nullptr;
};

}  // namespace ringsweep

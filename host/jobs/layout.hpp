// What every job's file has in common: its dimensions, and what is known of each cell beforehand.
#pragma once

#include <string>
#include <vector>

#include "host/io/result_writer.hpp"
#include "host/sweep/batches.hpp"
#include "host/sweep/survey.hpp"
#include "host/theory/intervals.hpp"

namespace ringsweep {

Dimensions operator+(Dimensions left, const Dimensions& right);

// Invalid cells, and rings smaller than the largest, are padded with NaN.
void push_padded(Variable& variable, std::span<const double> values, std::size_t length);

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

class ResultLayout {
 public:
  ResultLayout(const SweepConfig& config, const Survey& survey);

  // Of all that begin() and finish_cell() write.
  [[nodiscard]] double file_bytes() const;

  void begin(ResultWriter& writer);
  // For each cell in order.
  void finish_cell(const CellPlan& plan);

  [[nodiscard]] const Dimensions& ring_axes() const { return ring_axes_; }  // all but `time`
  [[nodiscard]] const Dimensions& cell_axes() const { return cell_axes_; }
  [[nodiscard]] const Dimensions& start_axes() const { return start_axes_; }
  [[nodiscard]] Storage real() const;
  [[nodiscard]] double real_bytes() const { return real() == Storage::float32 ? 4 : 8; }

  // Along the axis `time` as the user gave it, where each point comes among the ascending times.
  [[nodiscard]] const std::vector<std::uint32_t>& time_ranks() const { return time_ranks_; }
  [[nodiscard]] double time_at(const CellPlan& plan, std::size_t point) const;

  // Where a piece starts in a variable over the cell's and the start's axes.
  [[nodiscard]] std::uint64_t first_instance(const Piece& piece, std::size_t time_point) const;
  [[nodiscard]] bool ends_cell(const Piece& piece) const {
    return piece.first_sample + piece.count == config_.start.samples;
  }

 private:
  // The axes along which some settings vary, and cells that stand for each point of those axes.
  struct Subspace {
    Dimensions dimensions;
    std::vector<AxisPlace> places;
    std::uint64_t points = 1;

    [[nodiscard]] std::uint64_t cell_at(std::uint64_t point) const;
  };

  [[nodiscard]] Subspace subspace(const std::vector<Parameter>& parameters,
                                  const std::string& other_axis) const;
  [[nodiscard]] Subspace pattern_subspace() const;
  void add_axes(ResultWriter& writer) const;
  void add_patterns(ResultWriter& writer) const;

  const SweepConfig& config_;
  const Survey& survey_;
  Dimensions ring_axes_;
  Dimensions cell_axes_;
  Dimensions start_axes_;
  std::vector<std::uint32_t> time_ranks_{0};

  Variable* valid_ = nullptr;
  Variable* step_ = nullptr;
  Variable* reference_branch_ = nullptr;
  Variable* reference_winding_ = nullptr;
  Variable* reference_frequency_ = nullptr;
};

}  // namespace ringsweep

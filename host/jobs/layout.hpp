// The layout of a job whose cells have starts of their own: the samples, the patterns and planes.
#pragma once

#include <string>
#include <vector>

#include "host/jobs/cell_layout.hpp"
#include "host/jobs/earlier_variable.hpp"
#include "host/sweep/job.hpp"

namespace ringsweep {

// The dimension `oscillator`, with the names of the nodes as the coordinate `node`.
void add_oscillator_axis(const SweepConfig& config, std::uint32_t size, ResultWriter& writer);

// Invalid cells, and rings smaller than the largest, are padded with NaN.
void push_padded(Variable& variable, std::span<const double> values, std::size_t length);

class ResultLayout : private CellLayout {
 public:
  ResultLayout(const SweepConfig& config, const Survey& survey);

  // Of all that begin() and finish_cell() write.
  [[nodiscard]] double file_bytes() const;
  void begin(ResultWriter& writer, const JobSetting& setting);
  // A variable over the start's axes, to which an extension copies the earlier samples.
  Variable& add_instances(ResultWriter& writer, const VariableSpec& spec, bool over_time = true);

  // Before each piece is recorded.
  void enter(const PieceResults& part);
  // Returns what the cell's shares divide by.
  std::uint64_t finish_cell(const CellPlan& plan);

  using CellLayout::cell_axes, CellLayout::real, CellLayout::real_bytes, CellLayout::ring_axes,
      CellLayout::time_at, CellLayout::time_ranks;
  [[nodiscard]] const Dimensions& start_axes() const { return start_axes_; }

  // Where a piece starts in a variable over the cell's and the start's axes.
  [[nodiscard]] std::uint64_t first_instance(const Piece& piece, std::size_t time_point) const;
  [[nodiscard]] bool ends_cell(const Piece& piece) const {
    return piece.first_sample + piece.count == config_.start.samples;
  }

  // The axes along which some settings vary, and cells that stand for each point of those axes.
  struct Subspace {
    Dimensions dimensions;
    std::vector<AxisPlace> places;
    std::uint64_t points = 1;

    [[nodiscard]] std::uint64_t cell_at(std::uint64_t point) const;
  };

  [[nodiscard]] Subspace subspace(const std::vector<Parameter>& parameters,
                                  const std::string& other_axis) const;

 private:
  [[nodiscard]] Subspace pattern_subspace() const;
  void add_axes(ResultWriter& writer) const;
  void add_patterns(ResultWriter& writer) const;

  const Survey& survey_;
  Dimensions start_axes_;

  struct Extended {
    Variable& variable;
    EarlierVariable earlier;
    std::uint64_t runs;  // of samples in each cell
  };
  const ResultReader* earlier_ = nullptr;
  std::vector<Extended> extended_;
  std::uint64_t samples_done_ = 0;
};

}  // namespace ringsweep

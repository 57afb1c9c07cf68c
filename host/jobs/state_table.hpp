// The variables over cells and states. They are made in blocks of cells, so that several threads
// can solve for the frequencies and compress.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "host/jobs/state_counts.hpp"

namespace ringsweep {

struct CountedCell {
  RingParameters ring;
  std::uint64_t samples;
  std::uint32_t size;    // 0 for an invalid cell
  std::uint32_t states;  // that its samples reach
};

struct CountedState {
  std::int64_t winding;
  SampleCount samples;
};

struct CellBlock {
  std::uint64_t first_cell;
  std::vector<CountedCell> cells;
  std::vector<CountedState> states;  // cell by cell, ascending
};

class StateTable {
 public:
  using Encoded = std::array<EncodedRun, 6>;
  // A thread's memory for one block.
  struct Rows {
    std::vector<std::int64_t> count, example;
    std::vector<double> fraction, low, high, frequency;
  };

  // `windings` is the coordinate `state`. A network's frequencies are `measured`, not solved for.
  StateTable(ResultWriter& writer, const Dimensions& cell_axes, std::span<const double> windings,
             bool measured);

  // The cell after the block that starts at `cell`. There must be some state.
  [[nodiscard]] std::uint64_t block_end(std::uint64_t cell) const;
  // Several threads may call this at once.
  [[nodiscard]] Encoded encode(const CellBlock& block, Rows& rows) const;
  void write(const Encoded& encoded);

 private:
  void fill(const CellBlock& block, Rows& rows) const;

  std::span<const double> windings_;
  bool measured_;
  std::array<Variable*, 6> variables_{};  // in the order of Encoded
};

}  // namespace ringsweep

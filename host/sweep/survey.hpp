// One look at every cell before any work, to refuse what cannot be run and to size the rest.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>

#include "host/sweep/cells.hpp"

namespace ringsweep {

struct Survey {
  std::array<std::uint64_t, kCellFaults> cells_by_fault{};
  std::uint64_t cells_without_reference = 0;  // valid, though the job would use one
  double cost = 0;                            // oscillator-steps of the whole sweep
  double whole_cost = 0;                      // the same without the screen
  std::uint32_t largest_size = 0;
  std::uint32_t most_edges = 0;
  double most_crossings = 0;

  // The cells with the longest history, for the run and for the audit's finer step.
  CellPlan deepest;
  CellPlan deepest_audited;

  // Of a recognition: the cell that misses by least, and the smallest difference of phase that is
  // expected to be left at T between one template's ring and another's.
  CellPlan least_negative;
  double faintest_radians = INFINITY;

  // Where most winding numbers are expected, for the size of the file. For `states`, all of them.
  double lowest_winding = 0;
  double highest_winding = 0;
  double locked_states = 0;            // summed over the cells
  std::uint64_t most_synchronous = 0;  // in one cell, for `states`

  [[nodiscard]] std::uint64_t valid_cells() const {
    return cells_by_fault[static_cast<std::size_t>(CellFault::none)];
  }
};

// Throws BadInput for a cell beyond the limits, an ambiguous branch, or a sweep with no valid cell.
Survey survey_cells(const SweepConfig& config, unsigned threads = 1);

// A thin sample of a large sweep, first and last cell included. It asks for no more than the whole
// does, so it lets a huge grid be refused as quickly as a small one.
std::optional<Survey> survey_some_cells(const SweepConfig& config);

std::string fault_text(CellFault fault);

// Of a recognition: the template that is too steep for this cell, and what would work.
std::string negative_delay_advice(const SweepConfig& config, const CellPlan& plan);

// The steps of history that a back end keeps.
std::int32_t slots_of(const SweepConfig& config, const Cell& cell);

// The cell as the audit integrates it: whole rings, which check the screen and the chains too.
inline Cell audited_cell(const CellPlan& plan) {
  Cell cell = plan.cell;
  cell.step = plan.audit_step;
  cell.chain_depth = 0;
  return cell;
}

}  // namespace ringsweep

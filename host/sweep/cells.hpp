// From a point of the sweep's axes to the numbers that a back end needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/config/sweep_config.hpp"
#include "host/sweep/network_cells.hpp"
#include "host/sweep/patterns.hpp"
#include "host/theory/encoding.hpp"
#include "host/theory/locked_states.hpp"

namespace ringsweep {

// Why a cell cannot be run.
enum class CellFault : std::uint8_t {
  none,
  negative_delay,
  no_reference,
  no_coupling,
  short_history
};
inline constexpr std::size_t kCellFaults = 5;

// A start in radians can perturb the state with Ω = 0, where there is no other.
inline constexpr double kBranchAtRest = 0;

// The synchronous state that carries the pattern.
struct Reference {
  double branch;
  double frequency;
  double pull = 0;   // on a network
  double label = 0;  // what Outcome::winding is there
};

struct CellPlan {
  std::uint64_t index = 0;
  std::uint32_t size = 0;
  std::uint32_t neighbours = 0;  // these two on a network
  std::uint32_t edges = 0;
  CellFault fault = CellFault::none;
  bool coupled = false;
  bool has_score = false;  // the order parameter needs a flat pattern or a reference
  double tau = 0;
  double row_sum = 1;
  double pattern_radians = 0;  // the largest |Ωp_j|
  double audit_step = 0;
  double cost = 0;                    // oscillator-steps that a ring is expected to take
  double whole_cost = 0;              // the same without the screen, as the audit integrates it
  std::uint64_t pattern_version = 0;  // of the planner's StoredPattern
  std::optional<Reference> reference;
  Cell cell;

  [[nodiscard]] bool valid() const { return fault == CellFault::none; }
  [[nodiscard]] RingParameters ring() const { return {cell.omega, row_sum * cell.kappa, tau}; }
  // Whether one batch can hold both.
  [[nodiscard]] bool has_graph_of(const CellPlan& other) const {
    return size == other.size && neighbours == other.neighbours;
  }
  // Whether append_sites() gives the same for both. They must come from one planner.
  [[nodiscard]] bool has_sites_of(const CellPlan& other) const {
    return pattern_version == other.pattern_version && tau == other.tau &&
           cell.seed == other.cell.seed && reference_frequency() == other.reference_frequency();
  }
  [[nodiscard]] double reference_frequency() const { return reference ? reference->frequency : 0; }
};

// Fastest on cells in order. Each thread needs its own.
class CellPlanner {
 public:
  explicit CellPlanner(const SweepConfig& config) : config_(config), network_(config) {}

  CellPlan plan(std::uint64_t index);
  void append_sites(const CellPlan& plan, std::vector<Site>& sites);
  const std::shared_ptr<const KnownGraph>& graph(const CellPlan& plan) {
    return network_.graph(plan);
  }

 private:
  [[nodiscard]] std::optional<Reference> find_reference(const CellPlan& plan) const;
  [[nodiscard]] bool lacks_room(const CellPlan& plan) const;
  [[nodiscard]] CellFault find_fault(const CellPlan& plan) const;
  [[nodiscard]] double start_gain(const CellPlan& plan) const;
  [[nodiscard]] double moved_angles(const CellPlan& plan);
  void set_times(CellPlan& plan);
  void set_theory_cost(CellPlan& plan) const;

  const SweepConfig& config_;
  NetworkPlanner network_;
  StoredPattern pattern_;
  PlaneDirections directions_;
};

// What a recognition's templates ask of the cell's delays.
Shortfall steepest_template(const SweepConfig& config, const CellPlan& plan);

// For messages: " at kappa = 2, tau = 3", or nothing for a sweep without axes.
std::string at_cell(const SweepConfig& config, std::uint64_t index);

}  // namespace ringsweep

// The part of planning a cell that differs on a network.
#pragma once

#include <memory>
#include <optional>

#include "host/config/sweep_config.hpp"
#include "host/sweep/patterns.hpp"

namespace ringsweep {

struct CellPlan;
struct Reference;

// Cheap while consecutive cells share their graph and pattern.
class NetworkPlanner {
 public:
  explicit NetworkPlanner(const SweepConfig& config) : config_(config) {}

  const std::shared_ptr<const KnownGraph>& graph(const CellPlan& plan);

  // In this order, on a plan that has its index, its size and its ring's numbers.
  void describe(const StoredPattern& pattern, CellPlan& plan);
  std::optional<Reference> find_reference(const CellPlan& plan);
  // `bending` is the rate at which a curved history moves.
  void set_times(CellPlan& plan, double bending) const;

 private:
  void set_delays(const StoredPattern& pattern, CellPlan& plan);
  [[nodiscard]] double strongest_kappa(const Cell& cell) const;
  [[nodiscard]] double usual_step(const Cell& cell, double bending) const;
  void set_tail(CellPlan& plan) const;
  void set_settling(CellPlan& plan) const;

  const SweepConfig& config_;
  std::shared_ptr<const KnownGraph> graph_;
  std::optional<std::uint64_t> pattern_version_;  // of these two
  double steepest_rise_ = 0;
  double steepest_fall_ = 0;
  std::optional<std::array<double, 4>> searched_;  // ω, κ, τ and the branch of this one
  std::optional<SynchronousState> strongest_;
};

// Of any instance, as the audit runs it.
double shortest_step(const CellPlan& plan);

// All that the cells share. It has no graph yet.
NetworkView network_view(const SweepConfig& config);

}  // namespace ringsweep

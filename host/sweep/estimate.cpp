#include <algorithm>
#include <chrono>
#include <cmath>

#include "host/sweep/sweep.hpp"
#include "ringsweep/numerics/crossings.hpp"

namespace ringsweep {
namespace {

// Seconds per expected oscillator-step of one cell, from a batch cut down to a moment's work.
double time_cell(const Sweep& sweep, CellPlanner& planner, Worker& worker, CellPlan plan) {
  const BatchLimits limits = sweep.backends.sweep().batch_limits();
  const double affordable = limits.most_cost_per_ring(plan.size);
  if (plan.cost > affordable) {
    const double steps = std::max(affordable / plan.size, 10.0);
    const double share = plan.size * steps / plan.cost;
    if (share < 1) {
      plan.cell.end_time = sweep.config.task == Task::evolve
                               ? share * plan.cell.end_time
                               : std::min(plan.cell.end_time, steps * plan.cell.step);
      plan.cost *= share;
    }
  }

  Work work = sweep.empty_work();
  work.keep_phases = false;
  if (work.crossing_capacity > 0) {
    work.crossing_capacity = static_cast<std::uint32_t>(most_crossings(plan.cell));
  }
  const auto reached =
      std::lower_bound(work.earlier_times.begin(), work.earlier_times.end(), plan.cell.end_time);
  work.earlier_times = {work.earlier_times.begin(), reached};

  const double bytes = host_bytes_per_ring(sweep.config, work, plan.size, true);
  const double wanted =
      std::min(limits.oscillator_steps / plan.cost, 8 * limits.host_bytes / bytes);
  const auto count = static_cast<std::uint32_t>(
      std::clamp(wanted, 1.0, static_cast<double>(sweep.config.rings_per_cell())));
  // A cell with few samples shares its vectors with other cells.
  const double groups = std::ceil(std::clamp(wanted, 1.0, 4.0 * limits.ring_multiple) / count);
  add_groups(sweep.config, planner, Batch(static_cast<std::size_t>(groups), {plan, 0, count}),
             work);

  const auto start = std::chrono::steady_clock::now();
  worker.run(work);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / (work.ring_count() * plan.cost);
}

}  // namespace

double estimate_seconds(const Sweep& sweep, const FileSize& file) {
  constexpr std::size_t kTimedCells = 5;
  constexpr double kWrittenBytesPerSecond = 3e8;
  constexpr double kUsualSecondsPerStep = 1e-9;
  // Most of a table of states is empty, and is compressed far faster than it could be written.
  constexpr double kEmptyBytesPerSecond = 3e9;
  const double writing =
      sweep.config.task == Task::settle
          ? file.stored / kWrittenBytesPerSecond + file.uncompressed / kEmptyBytesPerSecond
          : file.uncompressed / kWrittenBytesPerSecond;
  if (!sweep.config.integrates()) return kUsualSecondsPerStep * sweep.survey.cost + writing;
  CellPlanner planner(sweep.config);
  const std::unique_ptr<Worker> worker = sweep.backends.sweep().make_worker();
  const std::vector<AuditedRing> spread = choose_audited_rings(sweep.config, sweep.survey);

  // The median leaves out the first batch, which pays for allocations.
  std::array<double, kTimedCells> paces{};
  for (std::size_t i = 0; i < kTimedCells; ++i) {
    const CellPlan plan = planner.plan(spread[i * spread.size() / kTimedCells].cell);
    paces[i] = time_cell(sweep, planner, *worker, plan);
  }
  std::sort(paces.begin(), paces.end());
  // One audited ring alone costs as much as a vector of them.
  const auto rings =
      static_cast<double>(sweep.survey.valid_cells() * sweep.config.rings_per_cell());
  const double pace = paces[kTimedCells / 2];
  // The screen's pace says nothing of the audit's whole rings.
  const double audit_pace =
      sweep.survey.cost < sweep.survey.whole_cost ? kUsualSecondsPerStep : pace;
  const double audit = sweep.backends.sweep().name() == "cpu"
                           ? audit_pace * kAuditCostInRings * sweep.survey.whole_cost *
                                 std::max<double>(static_cast<double>(spread.size()), 16) / rings
                           : 0;
  // The host draws the starts of `rare`, which takes longer than labelling them.
  constexpr double kSecondsPerTiltedAngle = 7e-9;
  const double drawing = sweep.config.study == Study::rare
                             ? kSecondsPerTiltedAngle * rings * sweep.survey.largest_size
                             : 0;
  // A GPU's two workers take turns.
  const auto parallel = static_cast<double>(std::min<std::uint64_t>(
      sweep.backends.sweep().name() == "cpu" ? sweep.resources.workers
                                             : sweep.backends.devices.size(),
      sweep.survey.valid_cells() * sweep.config.instances_per_cell()));
  return (pace * sweep.survey.cost + audit + drawing) / parallel + writing;
}

}  // namespace ringsweep

#include "host/studies/study.hpp"

#include <algorithm>
#include <cmath>

#include "host/studies/adaptive.hpp"
#include "host/studies/rare.hpp"
#include "host/studies/tolerance.hpp"

namespace ringsweep {

Results Workbench::run(const Work& work) const {
  if (stop != nullptr && *stop) throw StudyInterrupted();
  return worker.run(work);
}

Work Workbench::work_for_given_turns(StartKind start, std::uint32_t size) const {
  Work work = empty_work(config, 0);
  work.start = start;
  work.size = size;
  work.keep_outcomes = true;
  return work;
}

Group& Workbench::add_given_group(const CellPlan& plan, Work& work) {
  Cell cell = plan.cell;
  cell.start_gain = 1;
  work.groups.push_back({cell, 0, 0, work.ring_count(),
                         static_cast<std::uint32_t>(work.sites.size() - work.size),
                         static_cast<std::uint32_t>(work.given.size())});
  return work.groups.back();
}

std::uint32_t Workbench::rings_at_once(const Work& work, const CellPlan& plan) const {
  const double bytes = host_bytes_per_ring(config, work, plan.size, true);
  const double room = limits.device_bytes > 0 ? std::min(limits.host_bytes, limits.device_bytes / 2)
                                              : limits.host_bytes;
  double rings =
      std::min({limits.oscillator_steps / std::min(plan.cost, limits.most_cost_per_ring(plan.size)),
                room / bytes, kMaxBatchOutcomes / (work.outcomes_per_ring() + 1.0)});
  if (rings > limits.ring_multiple) rings -= std::fmod(rings, limits.ring_multiple);
  return static_cast<std::uint32_t>(std::max(rings, 1.0));
}

std::vector<Finding> run_study(const Workbench& bench, const Batch& batch) {
  Batch valid;
  std::copy_if(batch.begin(), batch.end(), std::back_inserter(valid),
               [](const Piece& piece) { return piece.plan.valid(); });
  std::vector<Finding> findings;
  if (valid.empty()) return findings;
  switch (bench.config.study) {
    case Study::tolerance: return search_rays(bench, valid);
    case Study::adaptive: return sample_to_width(bench, valid);
    case Study::rare:
      for (const Piece& piece : valid) findings.push_back(estimate_rare_share(bench, piece.plan));
      break;
    case Study::states:
    case Study::none: findings.resize(valid.size()); break;
  }
  return findings;
}

double finding_bytes(const SweepConfig& config, std::uint32_t size) {
  switch (config.study) {
    case Study::tolerance: return sizeof(RayFinding);
    case Study::rare: return sizeof(RareShare) + sizeof(double) * size;
    case Study::adaptive:
      return config.observation_count() * (sizeof(ScoreSums) + 2 * std::sqrt(size) * sizeof(Tally));
    case Study::states:
    case Study::none: break;
  }
  return 0;
}

}  // namespace ringsweep

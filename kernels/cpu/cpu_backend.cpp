#include "kernels/cpu/cpu_backend.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "kernels/cpu/lanes.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/score.hpp"
#include "ringsweep/numerics/time_grid.hpp"

namespace ringsweep::cpu {
namespace {

std::vector<RingId> all_rings(const Work& work) {
  std::vector<RingId> rings;
  rings.reserve(work.ring_count());
  for (std::uint32_t g = 0; g < work.groups.size(); ++g) {
    for (std::uint32_t offset = 0; offset < work.groups[g].count; ++offset)
      rings.push_back({g, offset});
  }
  return rings;
}

// Rings that share a vector run fastest with equal lags and equal numbers of steps. Those of one
// group must come together.
std::vector<RingId> in_lane_order(const Work& work, const std::vector<RingId>& rings) {
  std::vector<std::tuple<std::int32_t, std::int32_t, std::size_t, std::size_t>> order;
  for (std::size_t first = 0, end = 0; first < rings.size(); first = end) {
    while (end < rings.size() && rings[end].group == rings[first].group) ++end;
    const Cell& cell = work.groups[rings[first].group].cell;
    order.emplace_back(history_slots(cell), steps_to_reach(cell.end_time, cell.step), first, end);
  }
  std::sort(order.begin(), order.end());

  std::vector<RingId> ordered;
  ordered.reserve(rings.size());
  for (const auto& [slots, steps, first, end] : order)
    ordered.insert(ordered.end(), rings.data() + first, rings.data() + end);
  return ordered;
}

std::vector<ScoreSums> sum_scores(const Work& work, const std::vector<Outcome>& outcomes) {
  std::vector<ScoreSums> sums;
  auto outcome = outcomes.begin();
  for (const Group& group : work.groups) {
    for (std::uint32_t time = 0; time < work.time_count(); ++time) {
      ScoreSums sum;
      for (std::uint32_t i = 0; i < group.count; ++i)
        sum = sum + score_sums(group.cell, *outcome++);
      sums.push_back(sum);
    }
  }
  return sums;
}

class CpuWorker : public Worker {
 public:
  explicit CpuWorker(LaneKernel kernel) : kernel_(std::move(kernel)) {}

  Results run(const Work& work) override {
    return work.task == Task::settle && !work.graph ? label_rings(work) : integrate(work);
  }

 private:
  Results label_rings(const Work& work) {
    Results results;
    results.turns.resize(work.turn_count());
    const std::vector<RingId> whole = kernel_.screen.label(work, scratch_, labels_, results.turns);
    if (!whole.empty())
      kernel_.settle(work, in_lane_order(work, whole), scratch_, labels_, results.turns);

    results.tallies = tally(work, labels_);
    for (const std::uint32_t ring : work.watched) results.watched.push_back(labels_[ring]);
    if (work.keep_outcomes) {
      results.outcomes.resize(work.ring_count());
      for (std::size_t ring = 0; ring < results.outcomes.size(); ++ring)
        results.outcomes[ring] = labels_[ring];
    }
    return results;
  }

  Results integrate(const Work& work) {
    Results results;
    results.outcomes.resize(work.outcome_count());
    results.phases.resize(work.phase_count());
    results.crossings.resize(work.crossing_count());
    results.details.resize(work.detail_count());
    (work.graph ? kernel_.network.integrate : kernel_.evolve)(
        work, in_lane_order(work, all_rings(work)), scratch_, results);

    if (work.task == Task::evolve) {
      results.sums = sum_scores(work, results.outcomes);
    } else {
      labels_.resize(work.ring_count());
      for (std::size_t ring = 0; ring < results.outcomes.size(); ++ring)
        labels_.set(ring, results.outcomes[ring]);
      results.tallies = tally(work, labels_);
    }
    for (const std::uint32_t index : work.watched) {
      results.watched.push_back(results.outcomes[index]);
    }
    if (!work.keep_outcomes) results.outcomes = std::vector<Outcome>();
    return results;
  }

  LaneKernel kernel_;
  Scratch scratch_;
  Labels labels_;
};

class CpuBackend : public Backend {
 public:
  explicit CpuBackend(LaneKernel kernel) : kernel_(std::move(kernel)) {}

  [[nodiscard]] std::string name() const override { return "cpu"; }
  [[nodiscard]] std::string device() const override { return kernel_.name; }
  [[nodiscard]] unsigned worker_count(unsigned threads) const override { return threads; }

  // Batches of about 10 ms: long enough to hide their set-up, short enough to share out evenly.
  [[nodiscard]] BatchLimits batch_limits() const override {
    return {.oscillator_steps = 2e7, .ring_multiple = 16, .host_bytes = 1e6};
  }

  [[nodiscard]] ScratchNeed scratch_need(std::uint32_t size, double slots,
                                         Precision precision) const override {
    return {.host_bytes = kernel_.scratch_bytes(size, slots, precision) +
                          kernel_.screen.scratch_bytes(size, precision)};
  }

  [[nodiscard]] ScratchNeed network_need(const NetworkShape& shape,
                                         Precision precision) const override {
    return {.host_bytes = kernel_.network.scratch_bytes(shape, precision)};
  }

  [[nodiscard]] std::unique_ptr<Worker> make_worker() const override {
    return std::make_unique<CpuWorker>(kernel_);
  }

  [[nodiscard]] double measure_sines_per_second() const override {
    return best_rate(kernel_.only_sines);
  }

 private:
  LaneKernel kernel_;
};

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const LaneKernel& kernel : supported_kernels()) names.push_back(kernel.name);
  return names;
}

std::unique_ptr<Backend> make_backend(const std::string& instruction_set) {
  std::string offered;
  for (const LaneKernel& kernel : supported_kernels()) {
    if (instruction_set.empty() || instruction_set == kernel.name) {
      return std::make_unique<CpuBackend>(kernel);
    }
    offered += " " + kernel.name;
  }
  throw BadInput("--simd: this processor cannot run \"" + instruction_set +
                 "\". Use one of:" + offered);
}

}  // namespace ringsweep::cpu

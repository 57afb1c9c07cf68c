#include "kernels/cpu/cpu_backend.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "kernels/cpu/lanes.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/numerics/score.hpp"
#include "ringsweep/numerics/settling.hpp"

namespace ringsweep::cpu {
namespace {

// Rings that share a vector run fastest with equal lags and equal numbers of steps.
std::vector<RingId> rings_in_lane_order(const Work& work) {
  std::vector<std::tuple<std::int32_t, std::int32_t, std::uint32_t>> order;
  order.reserve(work.groups.size());
  for (std::uint32_t g = 0; g < work.groups.size(); ++g) {
    const Cell& cell = work.groups[g].cell;
    order.emplace_back(history_slots(cell), steps_to_reach(cell.end_time, cell.step), g);
  }
  std::sort(order.begin(), order.end());

  std::vector<RingId> rings;
  rings.reserve(work.ring_count());
  for (const auto& [slots, steps, g] : order) {
    for (std::uint32_t offset = 0; offset < work.groups[g].count; ++offset) {
      rings.push_back({g, offset});
    }
  }
  return rings;
}

template <class Real>
std::vector<Tally> tally(const Work& work, const std::vector<Outcome>& outcomes) {
  const WorkView view = work.view();
  std::vector<Tally> tallies;
  std::map<std::pair<std::uint32_t, std::int32_t>, Tally> found;
  for (std::uint32_t g = 0; g < work.groups.size(); ++g) {
    const Group& group = work.groups[g];
    found.clear();
    for (std::uint32_t offset = 0; offset < group.count; ++offset) {
      const Outcome& outcome = outcomes[group.first_ring + offset];
      const Tally first{g, settled_by<Real>(view, outcome), outcome.winding, 0, offset};
      ++found.try_emplace({first.time_index, first.winding}, first).first->second.count;
    }
    for (const auto& entry : found) tallies.push_back(entry.second);
  }
  return tallies;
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
    Results results;
    results.outcomes.resize(work.outcome_count());
    results.phases.resize(work.phase_count());
    results.turns.resize(work.turn_count());
    results.crossings.resize(work.crossing_count());
    results.details.resize(work.detail_count());
    if (work.graph) {
      kernel_.network.integrate(work, rings_in_lane_order(work), scratch_, results);
    } else {
      kernel_.integrate(work, rings_in_lane_order(work), scratch_, results);
    }

    if (work.task == Task::evolve) {
      results.sums = sum_scores(work, results.outcomes);
    } else if (work.precision == Precision::float32) {
      results.tallies = tally<float>(work, results.outcomes);
    } else {
      results.tallies = tally<double>(work, results.outcomes);
    }
    for (const std::uint32_t index : work.watched) {
      results.watched.push_back(results.outcomes[index]);
    }
    if (!work.keep_outcomes) results.outcomes = std::vector<Outcome>();
    return results;
  }

 private:
  LaneKernel kernel_;
  Scratch scratch_;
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
    return {.host_bytes = kernel_.scratch_bytes(size, slots, precision)};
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

#include "host/studies/rare.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "host/io/packing.hpp"
#include "host/studies/tilted_starts.hpp"
#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {
namespace {

constexpr std::uint64_t kTrialsInARound = 1U << 16U;
constexpr double kFewestEffective = 200;
constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

struct Trial {
  std::uint64_t sample;
  double log_ratio;
  std::int64_t miss;  // the distance of its W from the state's; kNever if undecided
  double progress;    // of its angles towards the state, which ranks the trials of one W
};

// Sums of weights that are known by their logarithms, and may be far beyond a double's range.
class WeightSums {
 public:
  void add(double log_weight) {
    if (log_weight > log_unit_) {
      const double factor = std::exp(log_unit_ - log_weight);
      sum_ *= factor;
      squares_ *= factor * factor;
      log_unit_ = log_weight;
    }
    const double weight = std::exp(log_weight - log_unit_);
    sum_ += weight;
    squares_ += weight * weight;
  }

  [[nodiscard]] double log_sum() const { return log_unit_ + std::log(sum_); }
  [[nodiscard]] double effective() const { return sum_ > 0 ? sum_ * sum_ / squares_ : 0; }

 private:
  double log_unit_ = -INFINITY;
  double sum_ = 0;
  double squares_ = 0;
};

class Estimator {
 public:
  Estimator(const Workbench& bench, const CellPlan& plan, std::int32_t winding)
      : bench_(bench), plan_(plan), starts_(plan, sites_of(bench, plan)) {
    found_.share.winding = winding;
  }

  Finding run() {
    RareShare& share = found_.share;
    if (!locked_angle(plan_.ring(), static_cast<double>(share.winding) / plan_.size)) {
      share.status = RareStatus::no_such_state;
    } else if (!learn()) {
      share.status = RareStatus::stalled;
    } else {
      estimate();
    }
    Finding finding{next_sample_, {}};
    Packer packer(finding.bytes);
    packer.put(share);
    packer.put_list(found_.example);
    return finding;
  }

 private:
  static std::vector<Site> sites_of(const Workbench& bench, const CellPlan& plan) {
    std::vector<Site> sites;
    bench.planner.append_sites(plan, sites);
    return sites;
  }

  // Visits fresh starts in order.
  template <class Visit>
  void try_starts(std::uint64_t count, const Visit& visit) {
    Work work = bench_.work_for_given_turns(StartKind::phases, plan_.size);
    bench_.planner.append_sites(plan_, work.sites);
    Workbench::add_given_group(plan_, work);
    const std::uint64_t at_once = bench_.rings_at_once(work, plan_);
    std::vector<TiltedStarts::Drawn> drawn;
    for (const std::uint64_t end = next_sample_ + count; next_sample_ < end;) {
      const auto rings = static_cast<std::uint32_t>(std::min(at_once, end - next_sample_));
      work.groups.front().count = rings;
      work.given.resize(std::size_t{rings} * plan_.size);
      drawn.resize(rings);
      for (std::size_t i = 0; i < rings; ++i) {
        drawn[i] = starts_.draw(next_sample_ + i,
                                std::span(work.given).subspan(i * plan_.size, plan_.size));
      }
      const Results results = bench_.run(work);
      for (std::size_t i = 0; i < rings; ++i) {
        const std::int64_t reached = results.outcomes[i].winding;
        visit(Trial{next_sample_++, drawn[i].log_ratio,
                    reached == kNoWinding ? kNever : std::abs(reached - found_.share.winding),
                    reached < found_.share.winding ? drawn[i].turns : -drawn[i].turns});
      }
    }
  }

  // The trials that come nearest: a tenth of them, or fewer if only so they pass `last_miss`. Where
  // the next W is too rare for that, the tenth of those whose angles lean towards it most.
  std::vector<Trial> best_of_a_round(std::int64_t last_miss) {
    constexpr std::size_t kFewestBest = 30;
    std::vector<Trial> trials;
    try_starts(kTrialsInARound, [&](const Trial& trial) { trials.push_back(trial); });
    std::stable_sort(trials.begin(), trials.end(), [](const Trial& a, const Trial& b) {
      return std::pair(a.miss, -a.progress) < std::pair(b.miss, -b.progress);
    });
    std::int64_t miss = std::min({trials[trials.size() / 10].miss, last_miss, kNever - 1});
    if (miss == last_miss && miss > 0 && trials[kFewestBest].miss < miss) --miss;
    std::erase_if(trials, [&](const Trial& trial) { return trial.miss > miss; });
    if (miss == last_miss && miss > 0)
      trials.resize(std::max(trials.size() / 10, std::min(trials.size(), 10 * kFewestBest)));
    return trials;
  }

  // Where a few weights dominate, a root of them keeps the fit from following those few.
  void count(const std::vector<Trial>& best, TiltedStarts::Counts& counts) const {
    WeightSums sums;
    double power = 1;
    for (;; power *= 0.8) {
      sums = {};
      for (const Trial& trial : best) sums.add(power * trial.log_ratio);
      if (sums.effective() >= 0.05 * static_cast<double>(best.size())) break;
    }
    for (const Trial& trial : best) {
      starts_.count(trial.sample,
                    sums.effective() * std::exp(power * trial.log_ratio - sums.log_sum()), counts);
    }
  }

  // False if the starts cannot be brought to the state.
  bool learn() {
    constexpr int kMostStalls = 3;
    constexpr double kLeastProgress = 0.01;
    constexpr int kRoundsAtTheState = 4;
    TiltedStarts::Counts counts{};
    std::int64_t miss = kNever;
    double furthest = -INFINITY;
    for (int stalls = 0, rounds_there = 0; rounds_there < kRoundsAtTheState;) {
      const std::vector<Trial> best = best_of_a_round(miss);
      if (best.empty()) return miss == 0;
      const Trial& last = best.back();
      if (last.miss < miss) furthest = -INFINITY;
      stalls = miss == 0 || last.progress > furthest + kLeastProgress ? 0 : stalls + 1;
      furthest = std::max(furthest, last.progress);
      if (stalls > kMostStalls) return false;
      // The rounds at the state add up.
      if (miss > 0) counts = {};
      miss = last.miss;
      count(best, counts);
      starts_.fit(counts);
      if (miss == 0) ++rounds_there;
    }
    return true;
  }

  void estimate() {
    const StartConfig& start = bench_.config.start;
    RareShare& share = found_.share;
    WeightSums sums;
    const auto weigh = [&](const Trial& trial) {
      if (trial.miss == kNever) ++share.undecided;
      if (trial.miss != 0) return;
      sums.add(trial.log_ratio);
      if (found_.example.empty()) keep_example(trial.sample);
    };
    // Small rings are cheap, and more of them show more of the large weights.
    const std::uint64_t first_look = std::max(kTrialsInARound, 32 * kTrialsInARound / plan_.size);
    // Each look doubles the samples, so that stopping at a lucky moment hardly biases the share.
    do {
      const std::uint64_t count =
          std::min(std::max(share.samples, first_look), start.samples - share.samples);
      try_starts(count, weigh);
      share.samples += count;
      share.effective_samples = sums.effective();
      share.relative_error =
          std::sqrt(std::max(1 / sums.effective() - 1 / static_cast<double>(share.samples), 0.0));
    } while (share.samples < start.samples &&
             (sums.effective() < kFewestEffective ||
              2 * std::sinh(kNormalQuantile * share.relative_error) > start.interval_width));

    share.status =
        sums.effective() < kFewestEffective ? RareStatus::unreliable : RareStatus::estimated;
    if (share.status == RareStatus::estimated)
      share.log_share = std::min(sums.log_sum() - std::log(share.samples), 0.0);
  }

  void keep_example(std::uint64_t sample) {
    found_.example.resize(plan_.size);
    starts_.draw(sample, found_.example);
    for (double& phase : found_.example) phase = kTwoPi * wrap_turns(phase);
  }

  const Workbench& bench_;
  const CellPlan& plan_;
  TiltedStarts starts_;
  std::uint64_t next_sample_ = 0;
  RareFinding found_;
};

}  // namespace

Finding estimate_rare_share(const Workbench& bench, const CellPlan& plan) {
  const Setting& state = bench.config[Parameter::state];
  const double winding = state.is_set() ? state.in(plan.index) : plan.reference->label;
  return Estimator(bench, plan, static_cast<std::int32_t>(winding)).run();
}

RareFinding read_rare_finding(const Finding& finding) {
  Unpacker unpacker(finding.bytes);
  RareFinding found{unpacker.get<RareShare>(), {}};
  unpacker.get_list(found.example);
  return found;
}

}  // namespace ringsweep

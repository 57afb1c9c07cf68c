// The job `basins`: which attractor each start reaches.
#include <algorithm>
#include <cmath>
#include <optional>

#include "host/jobs/jobs.hpp"
#include "host/jobs/layout.hpp"
#include "host/jobs/measures_output.hpp"
#include "host/jobs/network_output.hpp"
#include "host/jobs/state_counts.hpp"

namespace ringsweep {
namespace {

enum Status : std::int8_t { kSettled = 0, kUndecided = 1, kInvalid = 2, kMissing = 3 };

class BasinsJob : public Job {
 public:
  BasinsJob(const SweepConfig& config, const Survey& survey)
      : config_(config),
        survey_(survey),
        layout_(config, survey),
        newly_settled_(config.observation_count() + 1) {}

  [[nodiscard]] FileSize file_size() const override {
    const auto cells = static_cast<double>(config_.cell_count * config_.time_count());
    const auto samples = static_cast<double>(config_.start.samples);
    const double states =
        std::min(survey_.highest_winding - survey_.lowest_winding + 1, cells * samples);
    const double per_instance =
        config_.output.instances
            ? 5 + layout_.real_bytes() + (config_.network ? 8 + 2 * layout_.real_bytes() : 0)
            : 0;
    const double plain =
        layout_.file_bytes() + cells * ((reports_recovery() ? 48 : 24) + samples * per_instance);

    // Of the six variables over states, little survives compression but the states that a cell
    // reaches and the frequencies of those that it has.
    const double dense = 6 * sizeof(double) * cells * states;
    const double reached = std::min({states, samples, 2 * std::sqrt(survey_.largest_size)});
    const double existing = std::min(cells * states, survey_.locked_states * config_.time_count());
    return {plain + 20 * cells * reached + 7 * existing + dense / 200, plain + dense};
  }

  void begin(ResultWriter& writer, const JobSetting& setting) override {
    layout_.begin(writer, setting);
    states_.emplace(config_, setting.scratch, setting.threads);
    if (setting.earlier != nullptr) earlier_.emplace(*setting.earlier);
    const Dimensions& cells = layout_.cell_axes();
    time_limit_ =
        &writer.add_variable({"time_limit", Storage::float64, cells, "limit for settling"});
    undecided_ =
        &writer.add_variable({"undecided", Storage::int64, cells, "samples that did not settle"});
    undecided_example_ = &writer.add_variable(
        {"undecided_example", Storage::int64, cells, "first sample that did not settle"});
    if (reports_recovery()) {
      recovered_.emplace(writer,
                         VariableSpec{"recovered", Storage::float64, cells,
                                      "share of all samples that reach the reference state"});
    }
    if (config_.measures.needs_labels()) plane_.emplace(config_, writer, cells);
    if (!config_.measures.settle_times.empty())
      settle_times_.emplace(config_, writer, layout_.ring_axes(), setting.earlier);
    if (config_.network) oscillators_.emplace(config_, survey_, layout_, writer);
    if (!config_.output.instances) return;
    if (config_.network) locking_.emplace(layout_, writer);
    const Dimensions instances = cells + layout_.start_axes();
    winding_ = &layout_.add_instances(writer, label_spec(config_, Task::settle, instances).value());
    status_ = &layout_.add_instances(writer, {"status", Storage::int8, instances,
                                              std::string("0 settled, 1 undecided, 2 invalid") +
                                                  (setting.partial ? ", 3 not yet run" : "")});
    settle_time_ = &layout_.add_instances(
        writer, {"settle_time", layout_.real(), instances, "time of settling"});
  }

  void record(const PieceResults& part) override {
    layout_.enter(part);
    if (config_.output.instances) record_instances(part);
    if (locking_) locking_->record(part);
    if (part.group != nullptr && plane_) record_labels(part);
    if (part.group != nullptr) add_tallies(part);
    if (layout_.ends_cell(part.piece)) finish_cell(part.piece.plan);
  }

  void finish(ResultWriter& writer) override { states_->write(writer, layout_.cell_axes()); }

 private:
  [[nodiscard]] bool reports_recovery() const { return config_.branch != BranchChoice::unused; }

  // Compared in the run's precision, as the back end does for its tallies.
  [[nodiscard]] double time_limit(const CellPlan& plan, std::size_t point) const {
    const double time = layout_.time_at(plan, point);
    return config_.precision == Precision::float32 ? static_cast<float>(time) : time;
  }

  void record_labels(const PieceResults& part) {
    for (std::size_t point = 0; point < config_.time_count(); ++point) {
      const double limit = time_limit(part.piece.plan, point);
      const std::span<std::int32_t> labels = plane_->labels(point).subspan(part.piece.first_sample);
      for (std::uint32_t i = 0; i < part.piece.count; ++i) {
        const Outcome& outcome = part.results.outcomes[part.group->first_ring + i];
        labels[i] = outcome.event_time <= limit ? outcome.winding : kNoWinding;
      }
    }
  }

  void record_instances(const PieceResults& part) {
    const Status not_run = part.piece.plan.valid() ? kMissing : kInvalid;
    for (std::size_t point = 0; point < config_.time_count(); ++point) {
      for (Variable* variable : {winding_, status_, settle_time_}) {
        variable->seek(layout_.first_instance(part.piece, point));
      }
      const double limit = time_limit(part.piece.plan, point);
      const std::size_t count = part.piece.count;
      if (part.group == nullptr) {
        winding_->push_each(count, [](std::size_t /*i*/) { return kNoWinding; });
        status_->push_each(count, [&](std::size_t /*i*/) { return not_run; });
        settle_time_->push_each(count, [](std::size_t /*i*/) { return kNaN; });
        continue;
      }
      const Outcome* const rings = &part.results.outcomes[part.group->first_ring];
      const auto settled = [=](std::size_t i) {
        return rings[i].winding != kNoWinding && rings[i].event_time <= limit;
      };
      winding_->push_each(
          count, [=](std::size_t i) { return settled(i) ? rings[i].winding : kNoWinding; });
      status_->push_each(count, [=](std::size_t i) { return settled(i) ? kSettled : kUndecided; });
      settle_time_->push_each(
          count, [=](std::size_t i) { return settled(i) ? rings[i].event_time : kNaN; });
    }
  }

  void add_tallies(const PieceResults& part) {
    const std::vector<Tally>& tallies = part.results.tallies;
    auto tally = std::partition_point(tallies.begin(), tallies.end(),
                                      [&](const Tally& t) { return t.group < part.group_index; });
    for (; tally != tallies.end() && tally->group == part.group_index; ++tally) {
      const std::vector<double>& details = part.results.details;
      const std::size_t first = part.group->first_ring + tally->first;
      newly_settled_[tally->time_index][tally->winding].add(
          {tally->count, static_cast<std::int64_t>(part.piece.first_sample + tally->first),
           details.empty() ? kNaN : details[first * kLockingDetails + kLockedFrequency]});
    }
  }

  void record_measures(const CellPlan& plan, std::uint64_t samples) {
    if (plane_) plane_->finish_cell(plan, samples == config_.start.samples);
    if (!settle_times_) return;
    std::vector<std::uint64_t> counts(config_.observation_count());
    for (std::size_t rank = 0; rank < counts.size(); ++rank) {
      for (const auto& state : newly_settled_[rank]) counts[rank] += state.second.count;
    }
    settle_times_->add_cell(counts, samples);
  }

  void finish_cell(const CellPlan& plan) {
    const std::uint64_t samples = layout_.finish_cell(plan);
    record_measures(plan, samples);
    const std::size_t times = config_.observation_count();
    // Undecided at a time are those that settle later, or never.
    std::vector<SampleCount> undecided(times + 1);
    for (std::size_t rank = times; rank-- > 0;) {
      undecided[rank] = undecided[rank + 1];
      for (const auto& state : newly_settled_[rank + 1]) undecided[rank].add(state.second);
    }
    std::vector<CountsByWinding>& settled = newly_settled_;
    for (std::size_t rank = 1; rank < times; ++rank) {
      for (const auto& [winding, samples] : settled[rank - 1]) settled[rank][winding].add(samples);
    }

    for (std::size_t point = 0; point < config_.time_count(); ++point) {
      const std::uint32_t rank = layout_.time_ranks()[point];
      if (earlier_)
        earlier_->add_cell(plan.index * config_.time_count() + point, settled[rank],
                           undecided[rank]);
      states_->add_cell(plan, samples, settled[rank], rank + 1 == times);
      time_limit_->push(plan.valid() ? layout_.time_at(plan, point) : kNaN);
      undecided_->push(undecided[rank].count);
      undecided_example_->push(undecided[rank].example);
      if (recovered_) recovered_->push(recovery(plan, samples, settled[rank]));
    }
    for (CountsByWinding& counts : newly_settled_) counts.clear();
  }

  [[nodiscard]] static Share recovery(const CellPlan& plan, std::uint64_t samples,
                                      const CountsByWinding& counts) {
    if (!plan.reference) return {};
    const auto found = counts.find(static_cast<std::int32_t>(plan.reference->label));
    return wilson_share(found == counts.end() ? 0 : found->second.count, samples);
  }

  const SweepConfig& config_;
  const Survey& survey_;
  ResultLayout layout_;
  // Of the current cell, by the first time by which they had settled; last, those that never did.
  std::vector<CountsByWinding> newly_settled_;
  std::optional<StateCounts> states_;
  std::optional<EarlierCounts> earlier_;
  std::optional<PlaneMeasures> plane_;
  std::optional<SettleTimes> settle_times_;
  std::optional<OscillatorOutput> oscillators_;
  std::optional<LockingOutput> locking_;

  std::optional<ShareVariables> recovered_;
  Variable* time_limit_ = nullptr;
  Variable* undecided_ = nullptr;
  Variable* undecided_example_ = nullptr;
  Variable* winding_ = nullptr;
  Variable* status_ = nullptr;
  Variable* settle_time_ = nullptr;
};

}  // namespace

std::unique_ptr<Job> make_basins_job(const SweepConfig& config, const Survey& survey) {
  return std::make_unique<BasinsJob>(config, survey);
}

}  // namespace ringsweep

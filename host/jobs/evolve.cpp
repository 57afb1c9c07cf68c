// The job `evolve`: the state of each ring at fixed times.
#include <cmath>
#include <optional>
#include <utility>

#include "host/jobs/crossing_output.hpp"
#include "host/jobs/jobs.hpp"
#include "host/jobs/network_output.hpp"
#include "ringsweep/numerics/start.hpp"

namespace ringsweep {
namespace {

struct CellScores {
  ExactMean order;
  ExactMean mismatch;
  std::uint64_t accepted = 0;
};

class EvolveJob : public Job {
 public:
  EvolveJob(const SweepConfig& config, const Survey& survey)
      : config_(config), survey_(survey), layout_(config, survey), scores_(config.time_count()) {}

  [[nodiscard]] FileSize file_size() const override {
    const OutputConfig& output = config_.output;
    const double size = survey_.largest_size;
    const double per_instance =
        (output.instances ? 4 + 2 * layout_.real_bytes() : 0) +
        (output.passage ? layout_.real_bytes() : 0) +
        (output.phases ? size * layout_.real_bytes() : 0) +
        (output.crossings ? size * sizeof(double) : 0) +
        (output.instances ? sizeof(double) * config_.details_per_outcome(survey_.largest_size) : 0);
    const double per_ring = per_instance * config_.time_count() +
                            (survey_.most_crossings + drawn_rows()) * size * sizeof(double);
    const double per_cell = (config_[Parameter::threshold].is_set() ? 40 : 16) +
                            (can_grow() ? sizeof(double) * kSumDigits : 0);
    const double bytes = layout_.file_bytes() +
                         static_cast<double>(config_.ring_count()) * per_ring +
                         static_cast<double>(config_.cell_count * config_.time_count()) * per_cell;
    return {bytes, bytes};
  }

  void begin(ResultWriter& writer, const JobSetting& setting) override {
    layout_.begin(writer, setting);
    const Dimensions& cells = layout_.cell_axes();
    mean_order_ = &writer.add_variable({"mean_order", Storage::float64, cells, "mean of r"});
    mean_mismatch_ =
        &writer.add_variable({"mean_mismatch", Storage::float64, cells, "mean of 1 − r"});
    if (config_[Parameter::threshold].is_set()) {
      rate_.emplace(writer, VariableSpec{"rate", Storage::float64, cells,
                                         "share of samples with a mismatch under the threshold"});
    }
    if (can_grow()) {
      writer.add_index("digit", kSumDigits);
      exact_sums_ = &writer.add_variable({"exact_sums", Storage::int64, cells + Dimensions{"digit"},
                                          "sums behind the means and the rate, for --extend"});
      if (setting.earlier != nullptr) earlier_sums_.emplace(*setting.earlier, "exact_sums");
    }
    if (config_.network) oscillators_.emplace(config_, survey_, layout_, writer);
    if (config_.output.window) window_.emplace(config_, survey_, layout_, writer, setting);
    if (!config_.output.instances) return;
    const Dimensions instances = cells + layout_.start_axes();
    order_ =
        &layout_.add_instances(writer, {"order", layout_.real(), instances, "order parameter r"});
    mismatch_ =
        &layout_.add_instances(writer, {"mismatch", layout_.real(), instances, "mismatch 1 − r"});
    if (const std::optional<VariableSpec> spec = label_spec(config_, Task::evolve, instances))
      winding_ = &layout_.add_instances(writer, *spec);
    if (config_.output.passage) {
      passage_ = &layout_.add_instances(
          writer, {"recognition_time", layout_.real(), instances,
                   "time at which the mismatch first comes under the threshold"});
    }
    if (config_.output.phases) {
      phase_ = &layout_.add_instances(
          writer, {"phase", layout_.real(), instances + Dimensions{"oscillator"},
                   "phase at T, in [0, 2π)"});
    }
    if (config_.output.crossings) crossings_.emplace(config_, survey_, layout_, writer);
  }

  void record(const PieceResults& part) override {
    layout_.enter(part);
    for (std::size_t point = 0; config_.output.instances && point < scores_.size(); ++point) {
      record_instances(part, point);
    }
    if (crossings_) crossings_->record(part);
    if (oscillators_) oscillators_->record(part);
    if (window_) window_->record(part);
    for (std::size_t rank = 0; part.group != nullptr && rank < scores_.size(); ++rank) {
      const ScoreSums& sums = part.results.sums[part.group_index * scores_.size() + rank];
      scores_[rank].order.add(sums.order);
      scores_[rank].mismatch.add(sums.mismatch);
      scores_[rank].accepted += sums.accepted;
    }
    if (layout_.ends_cell(part.piece)) finish_cell(part.piece.plan);
  }

  void finish(ResultWriter& /*writer*/) override {}

 private:
  static constexpr unsigned kSumDigits = 2 * ExactMean::kDigits + 1;

  [[nodiscard]] bool can_grow() const {
    return config_.start.is_sampled() && config_.study == Study::none;
  }

  // Of each instance's own ω and κ.
  [[nodiscard]] int drawn_rows() const {
    if (!config_.network || !(config_.output.phases || config_.output.frequencies)) return 0;
    return (config_.network->omega.is_drawn() ? 1 : 0) +
           (config_.network->kappa.is_drawn() ? 1 : 0);
  }

  void record_instances(const PieceResults& part, std::size_t point) {
    const CellPlan& plan = part.piece.plan;
    const bool scored = plan.has_score && part.group != nullptr;
    const std::uint64_t first = layout_.first_instance(part.piece, point);
    for (Variable* variable : {order_, mismatch_, winding_, passage_}) {
      if (variable != nullptr) variable->seek(first);
    }
    if (phase_ != nullptr) phase_->seek(first * survey_.largest_size);

    for (std::uint32_t i = 0; i < part.piece.count; ++i) {
      Outcome outcome;
      std::span<const double> phases;
      if (part.group != nullptr) {
        const std::size_t index =
            outcome_index(*part.group, config_.time_count(), layout_.time_ranks()[point], i);
        outcome = part.results.outcomes[index];
        if (phase_ != nullptr) phases = {&part.results.phases[index * plan.size], plan.size};
      }
      order_->push(scored ? outcome.order : kNaN);
      mismatch_->push(scored ? outcome.mismatch : kNaN);
      if (winding_ != nullptr) winding_->push(outcome.winding);
      if (passage_ != nullptr)
        passage_->push(scored && outcome.event_time != kNoPassage ? outcome.event_time : kNaN);
      if (phase_ != nullptr) push_padded(*phase_, phases, survey_.largest_size);
    }
  }

  void finish_cell(const CellPlan& plan) {
    const std::uint64_t samples = layout_.finish_cell(plan);
    if (window_) window_->finish_cell(plan, samples);
    std::uint64_t digit = plan.index * config_.time_count() * kSumDigits;
    for (const std::uint32_t rank : layout_.time_ranks()) {
      CellScores scores = std::exchange(scores_[rank], {});
      if (earlier_sums_) {
        scores.order.add_digits(*earlier_sums_, digit);
        scores.mismatch.add_digits(*earlier_sums_, digit + ExactMean::kDigits);
        digit += kSumDigits;
        scores.accepted += static_cast<std::uint64_t>((*earlier_sums_)[digit - 1]);
      }
      if (exact_sums_ != nullptr) {
        scores.order.push_digits(*exact_sums_);
        scores.mismatch.push_digits(*exact_sums_);
        exact_sums_->push(scores.accepted);
      }
      mean_order_->push(plan.has_score ? scores.order.over(samples) : kNaN);
      mean_mismatch_->push(plan.has_score ? scores.mismatch.over(samples) : kNaN);
      if (rate_) rate_->push(plan.has_score ? wilson_share(scores.accepted, samples) : Share{});
    }
  }

  const SweepConfig& config_;
  const Survey& survey_;
  ResultLayout layout_;
  std::vector<CellScores> scores_;  // of the current cell, by ascending time

  std::optional<ShareVariables> rate_;
  std::optional<CrossingOutput> crossings_;
  std::optional<OscillatorOutput> oscillators_;
  std::optional<WindowOutput> window_;
  std::optional<EarlierVariable> earlier_sums_;
  Variable* exact_sums_ = nullptr;
  Variable* mean_order_ = nullptr;
  Variable* mean_mismatch_ = nullptr;
  Variable* order_ = nullptr;
  Variable* mismatch_ = nullptr;
  Variable* winding_ = nullptr;
  Variable* passage_ = nullptr;
  Variable* phase_ = nullptr;
};

}  // namespace

std::unique_ptr<Job> make_evolve_job(const SweepConfig& config, const Survey& survey) {
  return std::make_unique<EvolveJob>(config, survey);
}

}  // namespace ringsweep

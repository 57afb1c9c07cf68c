#include "host/jobs/rate_output.hpp"

#include <algorithm>

namespace ringsweep {

RateOutput::RateOutput(const SweepConfig& config, const Roster& roster, const Dimensions& cells,
                       ResultWriter& writer)
    : roster_(roster),
      classes_(roster.labels().size() + (config.has_threshold() ? 1 : 0)),
      by_truth_(classes_),
      rate_(writer, {"rate", Storage::float64, cells, "share of the queries that are recognised"}) {
  for (std::size_t query = 0; query < roster.queries().count; ++query)
    by_truth_[roster.truth(query)].push_back(query);
  const auto spec = [&](const std::string& name, const Dimensions& more,
                        const std::string& description) {
    return VariableSpec{name, Storage::float64, cells + more, description};
  };
  if (roster.has_tuning())
    tuning_rate_.emplace(writer, spec("tuning_rate", {}, "rate on the tuning queries"));
  sees_slips_ = !config.network || config.network->labelling != Labelling::order;
  slipped_ = &writer.add_variable(spec(
      "slipped", {},
      config.network ? "share of the runs that end with another winding number or with vortices"
                     : "share of the runs in which a phase slipped"));

  writer.add_axis("baseline", {kBaselineNames.begin(), kBaselineNames.end()},
                  "score without dynamics");
  baseline_rate_.emplace(writer, spec("baseline_rate", {"baseline"}, "rate without dynamics"));
  baseline_difference_.emplace(writer, spec("baseline_difference", {"baseline"},
                                            "rate less the baseline's, on the same queries"));

  std::vector<std::string> labels = roster.labels();
  labels.resize(classes_, std::string(kNoneOfThese));
  writer.add_axis("label", labels, "true label");
  writer.add_axis("predicted_label", labels, "predicted label");
  VariableSpec confusion = spec("confusion", {"label", "predicted_label"}, "number of queries");
  confusion.compressed = true;
  confusion_ = &writer.add_variable(confusion);

  if (!roster.query_groups().empty()) {
    writer.add_axis("group", roster.query_groups(), "group of the queries");
    group_rate_.emplace(writer, spec("group_rate", {"group"}, "rate within the group"));
  }
  if (!config.has_threshold()) return;
  threshold_used_ =
      &writer.add_variable(spec("threshold_used", {}, "mismatch below which a query is accepted"));
  false_accept_.emplace(
      writer,
      spec("false_accept", {}, "share accepted, of the queries that no template should match"));
  false_reject_.emplace(
      writer,
      spec("false_reject", {}, "share rejected, of the queries that a template should match"));
}

double RateOutput::bytes_per_cell(const Roster& roster) {
  return sizeof(double) *
         static_cast<double>(14 + 6 * kBaselineNames.size() + 3 * roster.query_groups().size());
}

double RateOutput::confusion_bytes(const Roster& roster) {
  const auto classes = static_cast<double>(roster.labels().size() + 1);
  return sizeof(double) * classes * classes;
}

void RateOutput::push(const CellRates& cell, const BaselineCredits& baselines) {
  rate_.push(rate_of(cell.credits));
  if (tuning_rate_) tuning_rate_->push(cell.deciding_rate);
  slipped_->push(sees_slips_ ? wilson_share(cell.round.slipped, cell.round.runs).value : kNaN);
  for (const std::vector<double>& credits : baselines) {
    baseline_rate_->push(rate_of(credits));
    baseline_difference_->push(paired_difference(cell.credits, credits));
  }
  push_confusion(cell);
  if (group_rate_) push_groups(cell.credits);
  if (threshold_used_ == nullptr) return;
  threshold_used_->push(cell.threshold);
  const ErrorRates errors = error_rates(cell.round.verdicts, roster_, {&cell.threshold, 1}).front();
  false_accept_->push(errors.false_accept);
  false_reject_->push(errors.false_reject);
}

void RateOutput::push_invalid() {
  rate_.push({});
  slipped_->push(kNaN);
  for (std::optional<ShareVariables>* share : {&tuning_rate_, &false_accept_, &false_reject_}) {
    if (*share) (*share)->push({});
  }
  if (threshold_used_ != nullptr) threshold_used_->push(kNaN);
  for (std::size_t b = 0; b < kBaselineNames.size(); ++b) {
    baseline_rate_->push({});
    baseline_difference_->push({});
  }
  for (std::size_t entry = 0; entry < classes_ * classes_; ++entry) confusion_->push(kNaN);
  for (std::size_t group = 0; group < roster_.query_groups().size(); ++group) group_rate_->push({});
}

void RateOutput::push_confusion(const CellRates& cell) {
  std::vector<double> row;
  for (const std::vector<std::size_t>& queries : by_truth_) {
    row.assign(classes_, 0);
    for (const std::size_t query : queries) {
      const Verdict& verdict = cell.round.verdicts[query];
      if (!is_accepted(verdict, cell.threshold)) {
        ++row.back();
        continue;
      }
      for (const LabelShare& part : verdict.shares) row[part.label] += part.share;
    }
    for (const double count : row) confusion_->push(count);
  }
}

void RateOutput::push_groups(const std::vector<double>& credits) {
  std::vector<std::vector<double>> groups(roster_.query_groups().size());
  for (std::size_t query = 0; query < credits.size(); ++query)
    groups[roster_.query_group(query)].push_back(credits[query]);
  for (const std::vector<double>& group : groups) group_rate_->push(rate_of(group));
}

}  // namespace ringsweep

#include "host/jobs/query_output.hpp"

#include "ringsweep/numerics/start.hpp"

namespace ringsweep {

QueryOutput::QueryOutput(const SweepConfig& config, const Roster& roster, const CellLayout& layout,
                         ResultWriter& writer)
    : config_(config), roster_(roster), layout_(layout) {
  const Dimensions times = config.time_axis ? Dimensions{config.time_axis->name} : Dimensions{};
  mismatch_ = &writer.add_variable({"mismatch",
                                    layout.real(),
                                    layout.ring_axes() + times + Dimensions{"template", "query"},
                                    "one minus the score",
                                    false,
                                    {},
                                    false});

  std::vector<std::string> labels = roster.labels();
  labels.insert(labels.end(), {std::string(kNoneOfThese), ""});
  const Dimensions queries = layout.cell_axes() + Dimensions{"query"};
  const auto add = [&](const std::string& name, Storage storage, const std::string& description) {
    return &writer.add_variable({name, storage, queries, description, false,
                                 storage == Storage::text ? labels : std::vector<std::string>()});
  };
  predicted_ = add("predicted", Storage::text, "label of the best template");
  credit_ = add("credit", Storage::float64, "what the query adds to the rate, from 0 to 1");
  nearest_template_ = add("nearest_template", Storage::int32, "best template");
  nearest_mismatch_ = add("nearest_mismatch", layout.real(), "mismatch of the best template");
  runner_up_ = add("runner_up", Storage::text, "label of the best template with another label");
  runner_up_mismatch_ = add("runner_up_mismatch", layout.real(), "mismatch of the runner-up");
}

void QueryOutput::record_scores(const PieceResults& part) {
  const auto& [plan, first_sample, count] = part.piece;
  const std::uint64_t queries = roster_.queries().count;
  if (first_sample >= queries) return;
  const std::uint64_t templates = roster_.template_count();
  const std::uint64_t index = plan.index % templates;
  for (std::size_t point = 0; point < config_.time_count(); ++point) {
    const std::uint64_t cell = plan.index / templates * config_.time_count() + point;
    mismatch_->seek((cell * templates + index) * queries + first_sample);
    for (std::uint32_t i = 0; i < count && first_sample + i < queries; ++i) {
      const bool compared = part.group != nullptr && roster_.compares(index, first_sample + i);
      mismatch_->push(compared
                          ? part.results
                                .outcomes[outcome_index(*part.group, config_.observation_count(),
                                                        layout_.time_ranks()[point], i)]
                                .mismatch
                          : kNaN);
    }
  }
}

void QueryOutput::push(const CellRates* cell) {
  const Label missing = roster_.none() + 1;
  const Verdict undecided;
  for (std::size_t query = 0; query < roster_.queries().count; ++query) {
    const Verdict& verdict = cell != nullptr ? cell->round.verdicts[query] : undecided;
    const Candidate& best = verdict.best;
    const Candidate& second = verdict.runner_up;
    predicted_->push(cell == nullptr                         ? missing
                     : is_accepted(verdict, cell->threshold) ? best.label
                                                             : roster_.none());
    credit_->push(cell != nullptr ? cell->credits[query] : kNaN);
    nearest_template_->push(best.exists() ? std::int64_t{best.index} : -1);
    nearest_mismatch_->push(best.exists() ? best.score : kNaN);
    runner_up_->push(second.exists() ? second.label : missing);
    runner_up_mismatch_->push(second.exists() ? second.score : kNaN);
  }
}

}  // namespace ringsweep

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/cli/commands.hpp"
#include "host/cli/text_layout.hpp"
#include "host/engine/engine.hpp"
#include "host/recognition/features.hpp"
#include "host/recognition/rates.hpp"
#include "host/recognition/referee.hpp"
#include "ringsweep/errors.hpp"
#include "ringsweep/result_reader.hpp"

namespace ringsweep::cli {
namespace {

void require_one_cell(const SweepConfig& config, const std::string& path) {
  std::vector<std::string> open;
  for (const Axis* axis : config.result_axes()) {
    if (axis->values.size() > 1) open.push_back(axis->name);
  }
  if (config.recognition->learns_threshold) open.emplace_back("threshold");
  if (open.empty()) return;
  throw BadInput(
      fmt::format("{} searches over {}, and classify needs one value of each. Run it, and give "
                  "its result in place of the config; or choose with --set",
                  path, fmt::join(open, ", ")));
}

// The settings and the threshold were chosen for the templates as they were then.
void warn_of_changed_templates(const SweepConfig& config, const std::string& hashes) {
  const auto is_new = [&](const InputFile& input) {
    const auto& asked = config.recognition->queries.items;
    return hashes.find(input.sha256) == std::string::npos &&
           std::none_of(asked.begin(), asked.end(),
                        [&](const Item& item) { return item.file == input.path; });
  };
  const auto changed = std::find_if(config.inputs.begin(), config.inputs.end(), is_new);
  if (changed == config.inputs.end()) return;
  fmt::print(stderr, "Note: the templates are not those of the search: {} is new or has changed\n",
             printable(changed->path.string()));
}

Json answers_of(const SweepConfig& config, const Roster& roster, Verdicts verdicts) {
  const RecognitionConfig& recognition = *config.recognition;
  const double threshold = config[Parameter::threshold].in_or(0, kAcceptAll);
  Json answers = Json::array();
  for (std::size_t query = 0; query < verdicts.size(); ++query) {
    const auto& [best, second, shares] = verdicts[query];
    const std::string& nearest = roster.labels()[best.label];
    answers.push_back(
        {{"file", recognition.sample(query).name},
         {"label", is_accepted(verdicts[query], threshold) ? Json(nearest) : Json()},
         {"nearest", nearest},
         {"mismatch", best.score},
         {"template", recognition.templates.items[best.index].name},
         {"runner_up", second.exists() ? Json(roster.labels()[second.label]) : Json()},
         {"runner_up_mismatch", second.exists() ? Json(second.score) : Json()}});
  }
  return answers;
}

std::string answers_text(const Json& answers) {
  constexpr int kDigits = 4;
  std::vector<Row> rows{{"file", "label", "mismatch", "runner-up", "mismatch"}};
  for (const Json& answer : answers) {
    const std::string nearest = printable(answer["nearest"]);
    rows.push_back({printable(answer["file"]),
                    answer["label"].is_null()
                        ? fmt::format("{} (nearest: {})", kNoneOfThese, nearest)
                        : nearest,
                    number(answer["mismatch"], kDigits), number(answer["runner_up"], kDigits),
                    number(answer["runner_up_mismatch"], kDigits)});
  }
  return table_text(rows, rows.front().size());
}

}  // namespace

void classify(const ClassifyOptions& options) {
  ConfigSource source{options.config, {}, options.overrides, options.files};
  std::optional<std::string> searched_hashes;
  if (is_hdf5(options.config)) {
    const ResultReader result(options.config);
    if (!result.has_attribute("best_config")) {
      throw BadInput(fmt::format("{} is not the result of a recognition. Give one, or its config",
                                 options.config));
    }
    source.text = result.text("best_config");
    source.was_run = true;
    searched_hashes = result.text("input_sha256");
  }
  SweepConfig config = read_config(source);
  require_one_cell(config, options.config);
  const Roster roster(*config.recognition, config.has_threshold());
  compute_features(config);
  const Engine engine(config, options.hardware, Crew().machine(), stderr, [](auto&&... /*all*/) {});
  if (searched_hashes) warn_of_changed_templates(config, *searched_hashes);
  for (const std::string& note : config.recognition->notes)
    fmt::print(stderr, "Note: {}\n", printable(note));

  Referee referee(config, roster);
  integrate_all(engine.sweep(), [&](const FinishedBatch& finished) {
    finished.for_each_piece([&](const PieceResults& part) { referee.record(part); });
  });
  const Json answers = answers_of(config, roster, referee.decide().back().verdicts);
  fmt::print("{}", options.json ? json_text(answers) : answers_text(answers));
}

}  // namespace ringsweep::cli

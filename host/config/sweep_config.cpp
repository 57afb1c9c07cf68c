#include "host/config/sweep_config.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/config/reader.hpp"

namespace ringsweep {
namespace {

void refuse_unknown_keys(const Document& document) {
  const std::vector<std::string> sections{"model", "start", "solver", "output", "task"};
  std::vector<std::string> keys{
      "job",           "model.pattern",   "model.delays",  "model.table",      "start.kind",
      "start.samples", "start.units",     "start.a",       "start.b",          "start.u",
      "start.v",       "start.phases",    "start.queries", "solver.precision", "output.instances",
      "output.phases", "output.crossings"};
  for (const ParameterSpec& spec : kParameters) {
    if (!spec.key.starts_with("model.pattern.")) keys.emplace_back(spec.key);
  }
  keys.insert(keys.end(), sections.begin(), sections.end());
  document.allow_only("", keys);
  for (const std::string& section : sections) document.allow_only(section, keys);
}

void read_solver(ConfigReader& reader) {
  constexpr double kEvolveTime = 25;
  SweepConfig& config = reader.config();
  if (config.task == Task::evolve) {
    reader.read_or(Parameter::time, kEvolveTime);
  } else {
    reader.read_if_given(Parameter::time);
  }
  reader.read_if_given(Parameter::step);
  reader.document().set_default("solver.precision", "single");
  const bool single = reader.document().choice("solver.precision", {"single", "double"}) == 0;
  config.precision = single ? Precision::float32 : Precision::float64;
}

void read_output(ConfigReader& reader) {
  Document& document = reader.document();
  SweepConfig& config = reader.config();
  const auto flag_or = [&](std::string_view key, bool fallback) {
    document.set_default(key, fallback);
    return document.flag(key);
  };
  const bool sampled =
      config.start.kind == StartKind::uniform || config.start.kind == StartKind::noise;
  OutputConfig& output = config.output;
  output.instances = flag_or("output.instances", config.task == Task::evolve || !sampled);
  if (config.task != Task::evolve) return;

  output.phases = flag_or("output.phases", false);
  output.crossings = flag_or("output.crossings", false);
  if ((output.phases || output.crossings) && !output.instances) {
    document.refuse(output.phases ? "output.phases" : "output.crossings",
                    "is kept per instance. Set output.instances = true, or remove it");
  }
  if (output.crossings) reader.read_or(Parameter::crossing_phase, 0);
  reader.read_if_given(Parameter::threshold);
}

// Whether some cell may store a pattern that is not flat.
bool stores_pattern(const PatternSource& pattern) {
  if (pattern.kind != PatternKind::rows && pattern.kind != PatternKind::delays) {
    return pattern.kind != PatternKind::none;
  }
  for (std::size_t index = 0; index < pattern.rows.rows(); ++index) {
    const auto row = pattern.rows.row(index);
    if (std::adjacent_find(row.begin(), row.end(), std::not_equal_to()) != row.end()) return true;
  }
  return false;
}

void read_branch(ConfigReader& reader) {
  Document& document = reader.document();
  SweepConfig& config = reader.config();
  if (document.kind("model.branch") == ValueKind::text) {
    if (document.text("model.branch") != "strongest") {
      document.refuse("model.branch", "must be a whole number or \"strongest\"");
    }
    config.branch = BranchChoice::strongest;
  } else if (reader.is_given(Parameter::branch)) {
    reader.read(Parameter::branch);
    config.branch = BranchChoice::numbered;
  } else if (config.start.is_query() || config.start.at_reference_frequency ||
             config.output.crossings ||
             (config.task == Task::evolve && stores_pattern(config.pattern))) {
    config.branch = BranchChoice::implicit;
  }
}

void check_instance_count(const Document& document, const SweepConfig& config) {
  const double instances = static_cast<double>(config.cell_count) *
                           static_cast<double>(config.start.samples) * config.time_count();
  if (instances <= static_cast<double>(kMaxInstances)) return;
  document.refuse(config.start.kind == StartKind::plane ? "start.a" : "start.samples",
                  fmt::format("makes {:.3g} instances over all cells. Lower it or the axes' count, "
                              "to make at most {:.0e}",
                              instances, static_cast<double>(kMaxInstances)));
}

}  // namespace

SweepConfig read_config(const std::filesystem::path& path,
                        const std::vector<std::string>& overrides) {
  Document document(path, overrides);
  refuse_unknown_keys(document);

  SweepConfig config;
  config.task = document.choice("job", {"basins", "evolve"}) == 0 ? Task::settle : Task::evolve;
  config.job = document.text("job");

  ConfigReader reader(document, config);
  read_model(reader);
  read_start(reader);
  read_solver(reader);
  read_output(reader);
  read_branch(reader);

  const std::string situation =
      fmt::format("on the job \"{}\" with start.kind = \"{}\" and these other keys", config.job,
                  document.text("start.kind"));
  document.refuse_unused(situation);
  reader.refuse_unused_columns(situation);
  static_cast<void>(reader.smallest_size());
  reader.lay_out_axes();
  check_instance_count(document, config);

  config.resolved_toml = document.to_toml();
  config.inputs = document.inputs();
  return config;
}

}  // namespace ringsweep

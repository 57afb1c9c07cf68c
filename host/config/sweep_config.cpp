#include "host/config/sweep_config.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/config/reader.hpp"

namespace ringsweep {
namespace {

void refuse_unknown_keys(const Document& document) {
  const std::map<std::string, std::vector<std::string>> sections{
      {"model",
       {"pattern", "delays", "table", "topology", "normalise", "shape", "boundary", "edges",
        "directed", "first_node", "nodes", "weights", "coupling"}},
      {"start",
       {"kind", "samples", "interval_width", "units", "a", "b", "u", "v", "phases", "queries",
        "values", "spacing"}},
      {"solver", {"precision"}},
      {"output", {"instances", "phases", "crossings", "frequencies", "waves", "exponents"}},
      {"measures", {"entropy", "box", "uncertainty", "settling", "settle_times"}},
      {"tolerance", {"sites", "directions", "random", "limit", "scan_step", "resolution"}},
      {"rare", {}},
      {"task", {"protocol"}},
      {"data", {"folder", "templates", "queries", "tuning"}},
      {"features", {"kind", "rate", "pad"}}};
  std::vector<std::string> keys{"job"};
  for (const auto& [section, names] : sections) {
    for (const std::string& name : names) keys.push_back(fmt::format("{}.{}", section, name));
  }
  for (const ParameterSpec& spec : kParameters) {
    if (std::count(spec.key.begin(), spec.key.end(), '.') == 1) keys.emplace_back(spec.key);
  }
  for (const auto& section : sections) keys.push_back(section.first);
  document.allow_only("", keys);
  for (const auto& section : sections) document.allow_only(section.first, keys);
}

void read_solver(ConfigReader& reader) {
  constexpr double kEvolveTime = 25;
  SweepConfig& config = reader.config();
  if (config.task == Task::evolve) {
    reader.read_or(Parameter::time, kEvolveTime);
  } else {
    reader.read_if_given(Parameter::time);
  }
  if (!config[Parameter::time].axis.empty() &&
      (config.study == Study::tolerance || config.study == Study::rare)) {
    reader.document().refuse("solver.time",
                             "is only the limit for settling in this job. Give one number");
  }
  reader.read_if_given(Parameter::step);
  const bool converges = config.network && config.task == Task::settle;
  if (converges) reader.read_if_given(Parameter::tolerance);
  config.precision_is_open = config.recognition && !reader.document().has("solver.precision");
  // finish_network() chooses for a network that must converge.
  if (!config.precision_is_open && !converges) read_precision(reader.document(), config, "single");
}

void read_window(ConfigReader& reader) {
  OutputConfig& output = reader.config().output;
  if (reader.config().study == Study::adaptive) {
    reader.document().refuse("output.window_from",
                             "cannot go with start.interval_width. Give start.samples");
  }
  output.window = true;
  reader.read(Parameter::window_from);
  output.frequencies = reader.flag_or("output.frequencies", output.instances);
  if (output.frequencies && !output.instances) {
    reader.document().refuse("output.frequencies",
                             "is kept per instance. Set output.instances = true, or remove it");
  }
}

void read_output(ConfigReader& reader) {
  Document& document = reader.document();
  SweepConfig& config = reader.config();
  OutputConfig& output = config.output;
  output.instances = reader.flag_or(
      "output.instances",
      config.study == Study::none && (config.task == Task::evolve || !config.start.is_sampled()));
  if (config.task != Task::evolve) return;

  output.phases = reader.flag_or("output.phases", false);
  output.crossings = reader.flag_or("output.crossings", false);
  if ((output.phases || output.crossings) && !output.instances) {
    document.refuse(output.phases ? "output.phases" : "output.crossings",
                    "is kept per instance. Set output.instances = true, or remove it");
  }
  if (output.crossings) reader.read_or(Parameter::crossing_phase, 0);
  if (reader.is_given(Parameter::window_from)) {
    read_window(reader);
  } else if (document.has("output.frequencies")) {
    document.refuse("output.frequencies", "are means over a window. Give output.window_from");
  }
  reader.read_if_given(Parameter::threshold);
  output.passage = output.instances && config.has_threshold();
}

// Needs the number of cells.
void read_recognition_output(Document& document, SweepConfig& config) {
  constexpr double kMostKeptBytes = 200e6;
  const auto queries = static_cast<double>(config.recognition->queries.items.size());
  const double bytes =
      queries * (sizeof(float) * static_cast<double>(config.cell_count) * config.time_count() +
                 kDecisionBytes * static_cast<double>(config.result_cells(config.cell_count)));
  document.set_default("output.instances", bytes <= kMostKeptBytes);
  config.output.instances = document.flag("output.instances");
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
  } else if (config.needs_reference() || config.start.is_query() || config.output.crossings ||
             (config.task == Task::evolve && stores_pattern(config.pattern))) {
    config.branch = BranchChoice::implicit;
  }
}

void check_instance_count(const Document& document, const SweepConfig& config) {
  const double instances = static_cast<double>(config.cell_count) *
                           static_cast<double>(config.start.samples) * config.time_count();
  if (instances <= static_cast<double>(kMaxInstances)) return;
  document.refuse(config.recognition                      ? "data.queries"
                  : config.study == Study::tolerance      ? "tolerance.random"
                  : config.start.kind == StartKind::plane ? "start.a"
                                                          : "start.samples",
                  fmt::format("makes {:.3g} instances over all cells. Lower it or the axes' count, "
                              "to make at most {:.0e}",
                              instances, static_cast<double>(kMaxInstances)));
}

// What the job starts its rings from, and what it keeps of them.
void read_instances(ConfigReader& reader) {
  const std::string& job = reader.config().job;
  if (job == "states") return read_states(reader);
  if (job == "tolerance") return read_tolerance(reader);
  if (job == "rare") return read_rare(reader);
  read_start(reader);
  read_output(reader);
  check_interval_width(reader);
}

// For messages about keys that have no effect.
std::string situation_of(Document& document, const SweepConfig& config) {
  if (config.study == Study::states || config.study == Study::tolerance)
    return fmt::format("on the job \"{}\" with these other keys", config.job);
  const std::string kind = config.recognition ? "features.kind" : "start.kind";
  return fmt::format("on the job \"{}\" with {} = \"{}\" and these other keys", config.job, kind,
                     document.text(kind));
}

}  // namespace

void read_precision(Document& document, SweepConfig& config, const char* usual) {
  document.set_default("solver.precision", usual);
  const bool single = document.choice("solver.precision", {"single", "double"}) == 0;
  config.precision = single ? Precision::float32 : Precision::float64;
}

SweepConfig read_config(const ConfigSource& source) {
  Document document(source);
  refuse_unknown_keys(document);

  SweepConfig config;
  document.choice("job", {"basins", "evolve", "recognition", "states", "tolerance", "rare"});
  config.job = document.text("job");
  config.task = config.job == "evolve" || config.job == "recognition" ? Task::evolve : Task::settle;
  if (config.job == "recognition") config.recognition.emplace();
  if (!config.recognition && !source.unlabelled.empty()) {
    document.refuse("job",
                    "must be \"recognition\" to classify. Give such a config, or its result");
  }

  ConfigReader reader(document, config);
  if (config.recognition) {
    read_recognition(reader, source.unlabelled);
  } else {
    read_model(reader);
    read_instances(reader);
    static_cast<void>(reader.smallest_size());
  }
  if (config.integrates()) {
    read_solver(reader);
    read_branch(reader);
  }
  config.matches_names = !reader.nodes.names.empty();
  reader.lay_out_axes();
  if (config.network) finish_network(reader);
  read_measures(reader);
  if (config.recognition) read_recognition_output(document, config);

  const std::string situation = situation_of(document, config);
  document.refuse_unused(situation);
  reader.refuse_unused_columns(situation);
  check_instance_count(document, config);

  config.resolved_toml = document.to_toml();
  config.flat_keys = document.flat_keys();
  config.inputs = document.inputs();
  return config;
}

}  // namespace ringsweep

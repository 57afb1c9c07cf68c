// The section [model], apart from its table, its network and its branch.
#include <fmt/format.h>

#include "host/config/reader.hpp"

namespace ringsweep {
namespace {

const std::string kPattern = "model.pattern";

void read_delays(ConfigReader& reader) {
  Document& document = reader.document();
  PatternSource& pattern = reader.config().pattern;
  if (pattern.kind != PatternKind::delays) {
    const std::vector<double> delays = document.list("model.delays");
    for (std::size_t j = 0; j < delays.size(); ++j) {
      if (delays[j] < 0) {
        document.refuse(
            "model.delays",
            fmt::format("has the negative delay {} at site {}. Give delays of at least 0",
                        delays[j], j));
      }
    }
    pattern = {PatternKind::delays, {{}, delays.size(), delays}, "model.delays", {}, {}};
  } else if (document.has("model.delays")) {
    document.refuse("model.delays", "is also given by columns of model.table. Keep one of them");
  }
  if (reader.is_given(Parameter::tau) || document.has(kPattern)) {
    document.refuse(
        document.has(kPattern) ? kPattern : "model.tau",
        fmt::format("has no effect when {} gives the delays. Remove one of the two", pattern.key));
  }
  reader.imply_size(pattern.key, pattern.rows.columns);
}

void read_random_pattern(ConfigReader& reader) {
  Document& document = reader.document();
  document.allow_only(kPattern, {kPattern + ".random", kPattern + ".scale", kPattern + ".count",
                                 kPattern + ".seed"});
  document.choice(kPattern + ".random", {"uniform"});
  document.set_default(kPattern + ".count", std::int64_t{1});
  reader.pattern_count =
      static_cast<std::size_t>(document.number(kPattern + ".count", {1, kMaxAxisLength, true}));
  reader.read_or(Parameter::pattern_scale, 1);
  reader.read_or(Parameter::pattern_seed, 0);
  reader.config().pattern.kind = PatternKind::random;
}

void read_first_and_fill(ConfigReader& reader) {
  Document& document = reader.document();
  document.allow_only(kPattern, {kPattern + ".first", kPattern + ".fill", kPattern + ".random"});
  const std::vector<double> first = document.list(kPattern + ".first");
  if (first.size() > reader.smallest_size()) {
    document.refuse(kPattern + ".first",
                    fmt::format("has {} values for a ring of {}. Shorten it or raise model.size",
                                first.size(), reader.smallest_size()));
  }
  reader.read_or(Parameter::pattern_fill, 0);
  reader.config().pattern.kind = PatternKind::first;
  reader.config().pattern.rows = {{}, first.size(), first};
}

void read_pattern(ConfigReader& reader) {
  Document& document = reader.document();
  PatternSource& pattern = reader.config().pattern;
  if (document.kind(kPattern) != ValueKind::table || document.names_file(kPattern)) {
    pattern.kind = PatternKind::rows;
    pattern.rows = read_oscillator_rows(reader, kPattern);
    reader.imply_size(kPattern, pattern.rows.columns);
    if (pattern.rows.rows() > 1) reader.pattern_count = pattern.rows.rows();
  } else if (document.has(kPattern + ".random")) {
    read_random_pattern(reader);
  } else {
    read_first_and_fill(reader);
  }
  if (reader.pattern_count > 0) pattern.axis = "pattern";
}

}  // namespace

void read_ring(ConfigReader& reader) {
  reader.read_table();
  // A recognition takes its size from its features, but an edge list may need to be told it.
  if (!reader.config().recognition || reader.document().has("model.edges"))
    reader.read_if_given(Parameter::size);
  read_network(reader);
  reader.read_or(Parameter::delay_spread, 0);
}

void read_tau(ConfigReader& reader) {
  constexpr double kUsualTau = 3;
  Document& document = reader.document();
  const SweepConfig& config = reader.config();
  const bool stores = config.recognition || document.has(kPattern);
  if (stores && config[Parameter::delay_factor].is_set()) {
    document.refuse("model.delay_factor",
                    "would stretch the stored pattern too. Vary model.tau, or the pattern's scale");
  }
  if (!config.network || config.network->delay_key.empty()) {
    if (config[Parameter::delay_factor].is_set() && !reader.is_given(Parameter::tau)) {
      document.refuse("model.delay_factor",
                      "has no delays to multiply. Give model.delays, a column `delay` in "
                      "model.edges, or model.tau");
    }
    return reader.read_or(Parameter::tau, kUsualTau);
  }
  if (stores || reader.is_given(Parameter::tau)) {
    document.refuse(
        config.network->delay_key,
        stores ? "gives the delays, but a pattern is stored in them. Give model.tau instead"
               : "gives the delays, and so does model.tau. Remove one of the two, or use "
                 "model.delay_factor");
  }
}

void read_model(ConfigReader& reader) {
  read_ring(reader);
  const SweepConfig& config = reader.config();
  const bool has_matrix = config.network && config.network->delay_key == "model.delays";
  const bool in_table = config.pattern.kind == PatternKind::delays;
  if (in_table || (!has_matrix && reader.document().has("model.delays"))) {
    if (config.network && config.network->recipe.topology != Topology::ring) {
      reader.document().refuse(in_table ? "model.table" : "model.delays",
                               "gives the delays of a one-way ring. Give model.tau, or the graph "
                               "with its delays in model.edges");
    }
    return read_delays(reader);
  }
  read_tau(reader);
  if (reader.document().has(kPattern)) read_pattern(reader);
}

}  // namespace ringsweep

// The jobs `states`, `tolerance` and `rare`, and sampling to a width.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/config/reader.hpp"
#include "host/theory/intervals.hpp"

namespace ringsweep {
namespace {

const std::string kWidth = "start.interval_width";

double number_or(Document& document, const std::string& key, const NumberRange& range,
                 double fallback) {
  document.set_default(key, Document::number_in(range, fallback));
  return document.number(key, range);
}

void refuse_spread(ConfigReader& reader) {
  if (!reader.config().spreads_delays()) return;
  reader.document().refuse(
      "model.delay_spread",
      fmt::format("gives every ring delays of its own, which the job \"{}\" cannot follow. Remove "
                  "it, or list sets of delays in model.table",
                  reader.config().job));
}

void read_given_directions(ConfigReader& reader) {
  const std::string key = "tolerance.directions";
  NumberTable& given = reader.config().tolerance.given;
  given = reader.document().rows(key);
  reader.imply_size(key, given.columns);
  for (std::size_t index = 0; index < given.rows(); ++index) {
    const auto row = given.row(index);
    if (std::adjacent_find(row.begin(), row.end(), std::not_equal_to()) != row.end()) continue;
    reader.document().refuse(
        key, fmt::format("moves all oscillators alike in row {}, which changes nothing. Remove "
                         "that row",
                         index + 1));
  }
}

}  // namespace

void read_states(ConfigReader& reader) {
  SweepConfig& config = reader.config();
  config.study = Study::states;
  config.precision = Precision::float64;
  config.output.instances = false;
  refuse_spread(reader);
  if (config.network) return;
  config.output.waves = reader.flag_or("output.waves", true);
  config.output.exponents = reader.flag_or("output.exponents", false);
}

void read_tolerance(ConfigReader& reader) {
  constexpr std::uint64_t kUsualProbes = 500;
  Document& document = reader.document();
  SweepConfig& config = reader.config();
  ToleranceConfig& tolerance = config.tolerance;
  refuse_spread(reader);
  if (document.has("tolerance.directions")) read_given_directions(reader);
  static_cast<void>(reader.smallest_size());
  if (reader.flag_or("tolerance.sites", true)) {
    const std::vector<double>& sizes = config[Parameter::size].values;
    tolerance.sites = static_cast<std::uint64_t>(*std::max_element(sizes.begin(), sizes.end()));
  }
  tolerance.random = static_cast<std::uint64_t>(
      number_or(document, "tolerance.random", {0, kMaxAxisLength, true}, 0));
  if (tolerance.direction_count() == 0) {
    document.refuse("tolerance.sites",
                    "is false, which leaves no direction. Add tolerance.directions or "
                    "tolerance.random");
  }
  if (tolerance.random > 0) reader.read_or(Parameter::seed, 0);
  if (document.has("tolerance.limit"))
    tolerance.limit = document.number("tolerance.limit", kPositive);
  tolerance.scan_step = number_or(document, "tolerance.scan_step", {1e-5, 1}, 0.01);
  tolerance.resolution = number_or(document, "tolerance.resolution", {1e-12, 1}, 1e-4);
  read_units(reader);

  config.study = Study::tolerance;
  config.rings_per_instance = kUsualProbes;
  config.output.instances = false;
  config.start.kind = StartKind::noise;  // for the audit
  config.start.at_reference_frequency = true;
  config.start.samples = 2 * tolerance.direction_count();
}

void read_rare(ConfigReader& reader) {
  constexpr std::int64_t kMostSamples = 10'000'000;
  constexpr std::uint64_t kUsualRings = 1'000'000;
  Document& document = reader.document();
  SweepConfig& config = reader.config();
  refuse_spread(reader);
  document.set_default("start.kind", "uniform");
  document.choice("start.kind", {"uniform"});
  document.set_default("start.samples", kMostSamples);
  config.study = Study::rare;
  read_start(reader);
  config.start.interval_width = number_or(document, kWidth, {1e-4, 1}, 0.1);

  if (!reader.is_given(Parameter::state)) document.set_default("rare.state", "reference");
  if (document.kind("rare.state") != ValueKind::text) {
    reader.read(Parameter::state);
  } else if (document.text("rare.state") != "reference") {
    document.refuse("rare.state", "must be a winding number or \"reference\"");
  }
  config.rings_per_instance = kUsualRings;
  config.output.instances = false;
}

void read_interval_width(ConfigReader& reader) {
  Document& document = reader.document();
  SweepConfig& config = reader.config();
  if (config.study != Study::none || !document.has(kWidth)) return;
  config.study = Study::adaptive;
  const double width = config.start.interval_width = document.number(kWidth, {1e-7, 1});
  // Wilson's interval is widest at a share of ½, and this many samples suffice even there.
  document.set_default("start.samples",
                       static_cast<std::int64_t>(std::ceil(std::pow(kNormalQuantile / width, 2))));
}

void check_interval_width(ConfigReader& reader) {
  SweepConfig& config = reader.config();
  if (config.study != Study::adaptive) return;
  config.rings_per_instance = config.start.samples;
  if (config.output.instances) {
    reader.document().refuse(
        "output.instances",
        "needs the same number of samples in all cells. Remove it or start.interval_width; "
        "`ringsweep replay` gives any one instance");
  }
  if (config.task == Task::evolve && !config.has_threshold()) {
    reader.document().refuse(
        kWidth,
        "is that of the rate, which the job \"evolve\" has only with task.threshold. Add it");
  }
}

}  // namespace ringsweep

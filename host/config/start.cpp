// The section [start].
#include <fmt/format.h>

#include <algorithm>

#include "host/config/axes.hpp"
#include "host/config/reader.hpp"

namespace ringsweep {
namespace {

void read_samples(ConfigReader& reader) {
  constexpr std::int64_t kDefaultSamples = 10'000;
  Document& document = reader.document();
  if (document.kind("start.samples") == ValueKind::table) {
    document.refuse(
        "start.samples",
        "is the length of the dimension `sample` and cannot be an axis. Give the largest "
        "number: fewer samples are always the first of more");
  }
  read_interval_width(reader);
  document.set_default("start.samples", kDefaultSamples);
  reader.config().start.samples = static_cast<std::uint64_t>(
      document.number("start.samples", {1, static_cast<double>(kMaxInstances), true}));
}

void check_site(ConfigReader& reader, const std::string& key, double site) {
  const std::size_t size = reader.smallest_size();
  if (site >= static_cast<double>(size)) {
    reader.document().refuse(
        key, fmt::format("is {} in a ring of {}. Give a site from 0 to {}", site, size, size - 1));
  }
}

Direction read_direction(ConfigReader& reader, const std::string& key) {
  Document& document = reader.document();
  document.set_default(key, "random");
  Direction direction;
  if (document.kind(key) == ValueKind::number) {
    direction.site = static_cast<std::uint32_t>(document.number(key, kSites));
  } else if (document.kind(key) != ValueKind::text || document.text(key) != "random") {
    NumberTable table = read_oscillator_rows(reader, key);
    if (table.rows() > 1) {
      document.refuse(key, fmt::format("has {} rows of {} values. Give a single row or column",
                                       table.rows(), table.columns));
    }
    direction.values = std::move(table.values);
    reader.imply_size(key, direction.values.size());
    if (std::all_of(direction.values.begin(), direction.values.end(),
                    [](double x) { return x == 0; })) {
      document.refuse(key, "is zero everywhere. Give a direction");
    }
  }
  return direction;
}

void read_uniform(ConfigReader& reader) {
  reader.config().start.kind = StartKind::uniform;
  read_samples(reader);
}

void read_noise(ConfigReader& reader) {
  reader.config().start.kind = StartKind::noise;
  reader.read(Parameter::amplitude);
  for (const double deviation : reader.config()[Parameter::amplitude].values) {
    reader.document().check_range("start.amplitude", deviation, kNotNegative);
  }
  read_units(reader);
  read_samples(reader);
}

void read_site(ConfigReader& reader) {
  reader.config().start.kind = StartKind::site;
  reader.read(Parameter::amplitude);
  reader.read(Parameter::site);
  for (const double site : reader.config()[Parameter::site].values) {
    check_site(reader, "start.site", site);
  }
  read_units(reader);
}

void read_plane(ConfigReader& reader) {
  StartConfig& start = reader.config().start;
  start.kind = StartKind::plane;
  start.a = {"a", "distance along u", read_values(reader.document(), "start.a", {})};
  start.b = {"b", "distance along v", read_values(reader.document(), "start.b", {})};
  start.samples = start.a.values.size() * start.b.values.size();
  start.u = read_direction(reader, "start.u");
  start.v = read_direction(reader, "start.v");
  if (start.u.site) check_site(reader, "start.u", *start.u.site);
  if (start.v.site) check_site(reader, "start.v", *start.v.site);
  read_units(reader);
}

void read_given(ConfigReader& reader) {
  Document& document = reader.document();
  const bool phases = document.has("start.phases");
  if (phases == document.has("start.queries")) {
    document.refuse("start.kind",
                    "is \"given\". Give exactly one of start.phases and start.queries");
  }
  const std::string key = phases ? "start.phases" : "start.queries";
  StartConfig& start = reader.config().start;
  start.kind = phases ? StartKind::phases : StartKind::queries;
  start.given = read_oscillator_rows(reader, key);
  start.samples = start.given.rows();
  reader.imply_size(key, start.given.columns);
}

void read_frequency(ConfigReader& reader) {
  Document& document = reader.document();
  StartConfig& start = reader.config().start;
  // A graph without a synchronous state can still be perturbed in radians, from each node's own ω.
  const std::optional<NetworkConfig>& network = reader.config().network;
  const KnownGraph* graph = network ? network->given.get() : nullptr;
  const bool has_own_history = start.in_radians && graph != nullptr && !graph->can_synchronise();
  if (start.is_query() && !has_own_history && !reader.is_given(Parameter::frequency)) {
    document.set_default("start.frequency", "reference");
  }
  if (document.kind("start.frequency") != ValueKind::text) {
    reader.read_if_given(Parameter::frequency);
  } else if (document.text("start.frequency") == "reference") {
    start.at_reference_frequency = true;
  } else {
    document.refuse("start.frequency", "must be a number or \"reference\"");
  }
}

bool draws_random_numbers(const SweepConfig& config) {
  const StartConfig& start = config.start;

  return start.kind == StartKind::uniform || start.kind == StartKind::noise ||
         (start.kind == StartKind::plane && (start.u.is_random() || start.v.is_random())) ||
         config.spreads_delays() || config.draws_its_model;
}

struct StartReader {
  std::string_view kind;
  void (*read)(ConfigReader&);
};

constexpr std::array<StartReader, 6> kStarts{{
    {"uniform", read_uniform},
    {"noise", read_noise},
    {"site", read_site},
    {"plane", read_plane},
    {"given", read_given},
    {"history", read_history},
}};

}  // namespace

void read_units(ConfigReader& reader) {
  reader.document().set_default("start.units", "time");
  reader.config().start.in_radians =
      reader.document().choice("start.units", {"time", "radians"}) == 1;
}

void read_start(ConfigReader& reader) {
  std::vector<std::string_view> kinds;
  kinds.reserve(kStarts.size());
  for (const StartReader& start : kStarts) kinds.push_back(start.kind);
  reader.document().set_default("start.kind", "uniform");
  kStarts[reader.document().choice("start.kind", kinds)].read(reader);
  if (reader.config().start.kind != StartKind::history) read_frequency(reader);

  // A plane takes one seed whatever its directions, so that one can be swapped for "random" and
  // back.
  if (draws_random_numbers(reader.config())) {
    reader.read_or(Parameter::seed, 0);
  } else if (reader.config().start.kind == StartKind::plane &&
             reader.document().kind("start.seed") == ValueKind::number) {
    reader.read_if_given(Parameter::seed);
  }
}

}  // namespace ringsweep

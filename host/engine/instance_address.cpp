#include "host/engine/instance_address.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/io/spelling.hpp"
#include "host/studies/tolerance.hpp"

namespace ringsweep {
namespace {

// Hands out each coordinate once, so that what is left in the end is unknown.
class Coordinates {
 public:
  explicit Coordinates(const std::vector<std::string>& assignments) {
    for (std::string assignment : assignments) {
      std::erase(assignment, ' ');
      const std::size_t equals = assignment.find('=');
      if (equals == std::string::npos)
        throw BadInput(
            fmt::format("--at has {}. Write KEY=VALUE,KEY=VALUE", in_quotes(assignment)));
      const std::string key = assignment.substr(0, equals);
      if (!given_.emplace(key, assignment.substr(equals + 1)).second)
        throw BadInput(fmt::format("--at has {} twice. Give it once", key));
    }
  }

  [[nodiscard]] bool has(const std::string& key) const { return given_.contains(key); }

  // An axis with one point, or with a `fallback`, need not be named.
  std::size_t point_on(const Axis& axis, std::optional<std::size_t> fallback = {}) {
    const std::vector<double>& values = axis.values;
    if (values.size() == 1) fallback = 0;
    const std::optional<std::string> text = take(axis.name, fallback.has_value());
    std::size_t point = fallback.value_or(0);
    if (text) point = axis.words.empty() ? nearest(axis, *text) : place_of_word(axis, *text);
    found_.push_back(axis.name + "=" +
                     (axis.words.empty() ? fmt::format("{}", values[point]) : axis.words[point]));
    return point;
  }

  std::uint64_t index(const std::string& key, std::uint64_t length) {
    const double value = number(key, take(key, length == 1).value_or("0"));
    if (value < 0 || value >= static_cast<double>(length) || value != std::floor(value)) {
      throw BadInput(
          fmt::format("--at {} is {}. Give a whole number from 0 to {}", key, value, length - 1));
    }
    found_.push_back(fmt::format("{}={:.0f}", key, value));
    return static_cast<std::uint64_t>(value);
  }

  std::optional<double> any_number(const std::string& key) {
    const std::optional<std::string> text = take(key, true);
    return text ? std::optional(number(key, *text)) : std::nullopt;
  }

  void note(std::string coordinate) { found_.push_back(std::move(coordinate)); }

  // A misspelt key is the better explanation of a missing one, so it comes first.
  [[nodiscard]] std::string finish() const {
    if (!given_.empty()) {
      throw BadInput(fmt::format(
          "--at {}: this result has no such coordinate. It has {}", given_.begin()->first,
          known_.empty() ? "none" : fmt::format("{}", fmt::join(known_, ", "))));
    }
    if (!missing_.empty())
      throw BadInput(fmt::format("--at lacks {}. Add a value for each", fmt::join(missing_, ", ")));
    return fmt::format("{}", fmt::join(found_, ","));
  }

 private:
  std::optional<std::string> take(const std::string& key, bool may_lack) {
    known_.push_back(key);
    auto entry = given_.extract(key);
    if (entry) return entry.mapped();
    if (!may_lack) missing_.push_back(key);
    return std::nullopt;
  }

  static double number(const std::string& key, const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !(std::abs(value) <= kLargestNumber))
      throw BadInput(fmt::format("--at {} is {}. Give a number", key, in_quotes(text)));
    return value;
  }

  static std::size_t place_of_word(const Axis& axis, const std::string& text) {
    const auto word = std::find(axis.words.begin(), axis.words.end(), text);
    if (word != axis.words.end()) return word - axis.words.begin();
    throw BadInput(fmt::format("--at {} is {}. Give one of {}", axis.name, in_quotes(text),
                               fmt::join(axis.words, ", ")));
  }

  // A value may be rounded, as long as it is far nearer to one point than to any other.
  static std::size_t nearest(const Axis& axis, const std::string& text) {
    const double value = number(axis.name, text);
    std::size_t best = 0;
    double second = INFINITY;
    for (std::size_t i = 1; i < axis.values.size(); ++i) {
      const double distance = std::abs(axis.values[i] - value);
      const double shortest = std::abs(axis.values[best] - value);
      second = std::min(second, std::max(distance, shortest));
      if (distance < shortest) best = i;
    }
    const double allowed = axis.integer ? 0 : std::min(0.1 * second, 1e-3 * std::abs(value));
    if (std::abs(axis.values[best] - value) <= allowed) return best;
    throw BadInput(fmt::format("--at {} is {}, which is not on that axis. The nearest value is {}",
                               axis.name, text, axis.values[best]));
  }

  std::map<std::string, std::string> given_;
  std::vector<std::string> known_;
  std::vector<std::string> missing_;
  std::vector<std::string> found_;
};

std::uint64_t example_of(const ResultReader& result, std::uint64_t result_cell, double winding) {
  const std::vector<double> states = result.read("state", 0, result.element_count("state"));
  const auto state = std::find(states.begin(), states.end(), winding);
  const double example =
      state == states.end()
          ? -1
          : result.at("example", result_cell * states.size() + (state - states.begin()));
  if (example < 0)
    throw BadInput(fmt::format("--at state: no sample of this cell reaches W = {}", winding));
  return static_cast<std::uint64_t>(example);
}

void find_start(const SweepConfig& config, Coordinates& at, InstanceAddress& address) {
  const StartConfig& start = config.start;
  if (config.recognition) {
    const std::size_t queries = config.recognition->queries.items.size();
    address.cell =
        address.cell * config.template_count() + at.index("template", config.template_count());
    address.sample = at.has("tuning") && start.samples > queries
                         ? queries + at.index("tuning", start.samples - queries)
                         : at.index("query", queries);
  } else if (config.study == Study::tolerance) {
    address.sample = kRaysPerDirection * at.index("direction", config.tolerance.direction_count());
    address.sample += at.point_on({"sign", "", {1, -1}, true}, 0);
    address.amplitude = at.any_number("amplitude");
  } else if (start.kind == StartKind::plane && !at.has("sample")) {
    address.sample = at.point_on(start.a) * start.b.values.size();
    address.sample += at.point_on(start.b);
  } else if (config.study != Study::rare) {
    address.sample = at.index("sample", start.samples);
  }
}

}  // namespace

InstanceAddress find_instance(const SweepConfig& config, const ResultReader& result,
                              const std::vector<std::string>& coordinates) {
  Coordinates at(coordinates);
  InstanceAddress address;
  for (const Axis& axis : config.axes)
    address.cell = address.cell * axis.values.size() + at.point_on(axis);
  if (config.threshold_axis) at.point_on(*config.threshold_axis, 0);
  if (config.time_axis) {
    const std::vector<double>& times = config.time_axis->values;
    address.time_point = at.point_on(*config.time_axis,
                                     std::max_element(times.begin(), times.end()) - times.begin());
  }
  if (const auto state = config.job == "basins" ? at.any_number("state") : std::nullopt) {
    static_cast<void>(at.finish());
    address.sample =
        example_of(result, address.cell * config.time_count() + address.time_point, *state);
    at.note(fmt::format("sample={}", address.sample));
  } else {
    find_start(config, at, address);
  }
  address.text = at.finish();
  return address;
}

}  // namespace ringsweep

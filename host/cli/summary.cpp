#include "host/cli/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "ringsweep/results.hpp"

namespace ringsweep::cli {
namespace {

constexpr std::uint64_t kMostListedCells = 10;
constexpr int kMostListedColumns = 4;  // of a table of cells

std::int64_t whole(double value) { return static_cast<std::int64_t>(value); }

// Copies those of the variables that the file has, with their intervals.
void copy_values(const ResultReader& result, std::uint64_t element,
                 std::initializer_list<const char*> names, Json& into) {
  for (const std::string name : names) {
    for (const std::string& part : {name, name + "_low", name + "_high"}) {
      if (result.has_variable(part)) into[part] = result.at(part, element);
    }
  }
}

Json coordinates_of(const ResultReader& result, std::uint64_t cell) {
  Json coordinates = Json::object();
  std::uint64_t stride = result.element_count("valid");
  for (const std::string& axis : result.dimensions("valid")) {
    const std::uint64_t length = result.element_count(axis);
    stride /= length;
    const std::uint64_t point = cell / stride % length;
    coordinates[axis] =
        result.is_text(axis) ? Json(result.words(axis)[point]) : Json(result.at(axis, point));
    if (axis != "row") continue;
    std::istringstream columns(result.text("coordinates"));
    std::string column;
    for (int shown = 0; shown < kMostListedColumns && columns >> column; ++shown) {
      if (result.dimensions(column) == std::vector{axis})
        coordinates[column] = result.at(column, point);
    }
  }
  return coordinates;
}

// What names each of the file's states: W, or a packed label with its parts.
Json state_names(const ResultReader& result) {
  const std::uint64_t length = result.element_count("state");
  Json names = Json::array();
  for (const double state : result.read("state", 0, length))
    names.push_back({{result.has_variable("state_branch") ? "label" : "winding", whole(state)}});
  for (const LabelPart& part : kLabelParts) {
    if (!result.has_variable(part.variable)) continue;
    const std::vector<double> values = result.read(part.variable, 0, length);
    for (std::uint64_t s = 0; s < length; ++s)
      names[s][part.variable] =
          values[s] == std::floor(values[s]) ? Json(whole(values[s])) : Json(values[s]);
  }
  return names;
}

Json states_of(const ResultReader& result, std::uint64_t cell) {
  const std::uint64_t length = result.element_count("state");
  Json names = state_names(result);
  const std::vector<double> counts = result.read("count", cell * length, length);
  Json states = Json::array();
  for (std::uint64_t s = 0; s < length; ++s) {
    if (counts[s] > 0) states.emplace_back(std::move(names[s]))["count"] = whole(counts[s]);
  }
  for (const char* name : {"fraction", "fraction_low", "fraction_high", "frequency"}) {
    const std::vector<double> values = result.read(name, cell * length, length);
    auto state = states.begin();
    for (std::uint64_t s = 0; s < length; ++s) {
      if (counts[s] > 0) (*state++)[name] = values[s];
    }
  }
  return states;
}

void add_totals(const ResultReader& result, Json& summary) {
  const std::uint64_t length = result.element_count("state");
  const std::vector<double> counts = result.read("total_count", 0, length);
  summary["states"] = state_names(result);
  for (std::uint64_t s = 0; s < length; ++s) summary["states"][s]["count"] = whole(counts[s]);
  summary["undecided"] =
      whole(result.number("rings") - std::accumulate(counts.begin(), counts.end(), 0.0));
}

}  // namespace

Json cell_summary(const ResultReader& result, std::uint64_t index) {
  Json cell{{"at", coordinates_of(result, index)}, {"valid", result.at("valid", index) != 0}};
  if (!cell["valid"]) return cell;
  if (result.has_variable("reference_branch") &&
      result.at("reference_branch", index) != kNoWinding) {
    for (const char* name : {"reference_branch", "reference_winding", "reference_label"}) {
      if (result.has_variable(name)) cell[name] = whole(result.at(name, index));
    }
    copy_values(result, index, {"reference_frequency", "recovered"}, cell);
  }
  copy_values(result, index,
              {"mean_order", "mean_mismatch", "rate", "tuning_rate", "slipped", "threshold_used",
               "false_accept", "false_reject"},
              cell);
  add_study_values(result, index, cell);
  if (result.has_variable("count")) {
    cell["undecided"] = whole(result.at("undecided", index));
    cell["states"] = states_of(result, index);
  }
  return cell;
}

Json summarise(const ResultReader& result) {
  Json summary;
  for (const char* name :
       {"job", "ringsweep_version", "backend", "device", "precision", "audit", "topology", "graph",
        "labelled_by", "invalid_reasons", "config", "input_sha256"}) {
    if (result.has_attribute(name)) summary[name] = result.text(name);
  }
  for (const char* name : {"format_version", "rings", "samples", "cells", "invalid_cells",
                           "cells_without_reference", "audit_instances"}) {
    if (result.has_attribute(name)) summary[name] = whole(result.number(name));
  }
  for (const char* name : {"audit_sensitive_share", "audit_median_error", "seconds"}) {
    if (result.has_attribute(name)) summary[name] = result.number(name);
  }

  summary["partial"] = result.has_attribute("partial");
  summary["mixed_hardware"] =
      result.has_attribute("mixed_hardware") && result.number("mixed_hardware") != 0;

  summary["axes"] = Json::object();
  for (const std::string& axis : result.dimensions("valid")) {
    if (result.is_text(axis)) {
      summary["axes"][axis] = {{"count", result.element_count(axis)},
                               {"values", result.words(axis)}};
      continue;
    }
    const std::vector<double> values = result.read(axis, 0, result.element_count(axis));
    const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
    summary["axes"][axis] = {{"count", values.size()}, {"lowest", *lowest}, {"highest", *highest}};
  }
  for (const std::string& name : result.variables())
    summary["variables"][name] = result.dimensions(name);
  if (result.has_variable("total_count")) add_totals(result, summary);
  if (result.has_variable("best_cell")) add_recognition(result, summary);
  add_study(result, summary);

  const std::uint64_t cells = result.element_count("valid");
  const std::uint64_t listed = std::min(cells, kMostListedCells);
  for (std::uint64_t i = 0; i < listed; ++i) {
    const std::uint64_t index = listed == 1 ? 0 : i * (cells - 1) / (listed - 1);
    summary["listed_cells"].push_back(cell_summary(result, index));
  }
  return summary;
}

}  // namespace ringsweep::cli

// The part of a summary that tells of states, measures, tolerances, rare shares and replays.
#include <fmt/format.h>

#include <array>

#include "host/cli/summary.hpp"
#include "host/studies/rare.hpp"
#include "host/theory/basin_geometry.hpp"
#include "ringsweep/results.hpp"

namespace ringsweep::cli {
namespace {

struct Column {
  const char* variable;
  const char* heading;
  bool whole = false;
};

// Each is shown if the result has it.
constexpr std::array<Column, 21> kColumns{{
    {"synchronous_states", "synchronous", true},
    {"stable_states", "stable, with waves", true},
    {"guaranteed_radius", "guaranteed"},
    {"smallest_slip", "first slip"},
    {"smallest_slip_direction", "along", true},
    {"smallest_change", "first change of W"},
    {"share", "share"},
    {"share_low", "95% from"},
    {"share_high", "to"},
    {"effective_samples", "effective samples", true},
    {"basin_entropy", "basin entropy"},
    {"boundary_entropy", "boundary entropy"},
    {"uncertainty_exponent", "uncertainty exponent"},
    {"uncertainty_exponent_error", "its error"},
    {"median_settle_time", "median settling time"},
    {"mean_synchrony", "synchrony"},
    {"mean_metastability", "metastability"},
    {"interval_width", "widest interval"},
    {"samples_done", "samples", true},
    {"settled_winding", "settles on W", true},
    {"settled_label", "locks on the label", true},
}};

struct Warning {
  const char* attribute;
  const char* text;
};

constexpr std::array<Warning, 3> kWarnings{{
    {"cells_too_wide", "Cells that reached start.samples before start.interval_width"},
    {"cells_without_estimate", "Cells without an estimate, whose share need not be 0"},
    {"undecided_rings",
     "Rings that did not settle within solver.time, so that these are lower bounds"},
}};

}  // namespace

void add_study_values(const ResultReader& result, std::uint64_t index, Json& cell) {
  const std::uint64_t cells = result.element_count("valid");
  if (result.has_variable("samples_done") && result.at("samples_done", index) == 0) {
    cell["remark"] = "not yet run";
    return;
  }
  if (result.has_variable("share")) {
    const auto status = static_cast<RareStatus>(result.at("status", index));
    if (status == RareStatus::no_such_state) cell["remark"] = "no such state";
    if (status == RareStatus::stalled) cell["remark"] = "the search stalled";
    if (status == RareStatus::unreliable) cell["remark"] = "needs more start.samples";
  }
  if (result.has_variable("uncertainty_status")) {
    const auto status = static_cast<FitStatus>(result.at("uncertainty_status", index));
    if (status == FitStatus::no_boundary) cell["remark"] = "no exponent: there is no boundary";
    if (status == FitStatus::unresolved)
      cell["remark"] =
          "no exponent: the plane does not resolve the boundary. Zoom in or add points";
    if (status == FitStatus::undecided)
      cell["remark"] = "no exponent: undecided starts hide the boundary. Raise solver.time";
  }
  for (const Column& column : kColumns) {
    if (!result.has_variable(column.variable)) continue;
    // Some are the same for all points of `time`, the last axis.
    const double value =
        result.at(column.variable, index / (cells / result.element_count(column.variable)));
    if (!column.whole) {
      cell[column.variable] = value;
    } else {
      const bool none = value == kNoWinding || (value < 0 && result.has_variable("first_slip"));
      cell[column.variable] = none ? Json() : Json(static_cast<std::int64_t>(value));
    }
  }
}

void add_study(const ResultReader& result, Json& summary) {
  for (const Warning& warning : kWarnings) {
    if (result.has_attribute(warning.attribute))
      summary[warning.attribute] = static_cast<std::int64_t>(result.number(warning.attribute));
  }
  for (const char* name : {"at", "units"}) {
    if (result.has_attribute(name)) summary[name] = result.text(name);
  }
  for (const char* name : {"settle_time", "order", "winding"}) {
    if (summary["job"] == "replay" && result.has_variable(name))
      summary[name] = result.at(name, result.element_count(name) - 1);
  }
  if (result.has_variable("bifurcation_kind"))
    summary["bifurcations"] = result.element_count("bifurcation_kind");
}

std::string study_text(const Json& summary) {
  std::vector<Row> rows(1);
  for (const auto& axis : summary["listed_cells"].front()["at"].items())
    rows.front().push_back(axis.key());
  const std::size_t axes = rows.front().size();
  for (const Column& column : kColumns) {
    if (summary["variables"].contains(column.variable)) rows.front().emplace_back(column.heading);
  }
  for (const Json& cell : summary["listed_cells"]) {
    Row& row = rows.emplace_back();
    for (const Json& coordinate : cell["at"]) row.push_back(number(coordinate, kAxisDigits));
    for (const Column& column : kColumns) {
      if (cell.contains(column.variable))
        row.push_back(number(cell[column.variable], column.whole ? 16 : 4));
    }
    if (!cell["valid"]) row.emplace_back("invalid");
    if (cell.contains("remark")) row.push_back(cell["remark"]);
  }
  const bool has_columns = rows.front().size() > axes;
  rows.front().emplace_back();

  std::string text;
  if (summary.contains("at")) text += fmt::format("Instance: {}\n", printable(summary["at"]));
  if (summary.contains("units"))
    text += fmt::format("Lengths of perturbations, in {}:\n", printable(summary["units"]));
  if (has_columns) text += table_text(rows) + listed_text(summary);
  if (summary.contains("settle_time"))
    text += fmt::format("Time of settling: {}\n", number(summary["settle_time"], 6));
  if (summary.contains("order")) {
    text += fmt::format(
        "At the end: r = {}{}\n", number(summary["order"], 6),
        summary.contains("winding") ? ", W = " + number(summary["winding"], kAxisDigits) : "");
  }
  if (summary.contains("bifurcations"))
    text += fmt::format("Fold and transcritical points: {}\n", counted(summary["bifurcations"]));
  for (const Warning& warning : kWarnings) {
    if (summary.value(warning.attribute, 0.0) > 0)
      text += fmt::format("{}: {}\n", warning.text, counted(summary[warning.attribute]));
  }
  return text;
}

}  // namespace ringsweep::cli

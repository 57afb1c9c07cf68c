#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/cli/summary.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep::cli {
namespace {

constexpr std::size_t kMostListedStates = 25;

bool by_count(const Json& a, const Json& b) { return a["count"] < b["count"]; }

const Json& key_of(const Json& state) {
  return state[state.contains("label") ? "label" : "winding"];
}

bool has_labels(const Json& summary) { return summary["variables"].contains("state_branch"); }

std::string name_of(const Json& state) {
  if (!state.contains("label")) return state["winding"].dump();
  Row parts;
  for (const LabelPart& part : kLabelParts) {
    if (state.contains(part.variable))
      parts.push_back(fmt::format("{} {}", part.word, state[part.variable].dump()));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

// The largest ones, in the order of the file.
std::vector<Json> largest_states(const Json& states, std::size_t most) {
  std::vector<Json> kept(states.begin(), states.end());
  std::stable_sort(kept.rbegin(), kept.rend(), by_count);
  kept.resize(std::min(kept.size(), most));
  std::sort(kept.begin(), kept.end(), [](auto& a, auto& b) { return key_of(a) < key_of(b); });
  return kept;
}

std::string one_cell_of_basins(const Json& summary) {
  const Json& cell = summary["listed_cells"].front();
  const Json reference =
      cell.value(has_labels(summary) ? "reference_label" : "reference_winding", Json());
  std::vector<Row> rows{{has_labels(summary) ? "state" : "W", "frequency",
                         fmt::format("{}s", instance_word(summary)), "share", "95% interval", ""}};
  for (const Json& state : largest_states(cell["states"], kMostListedStates)) {
    const bool stored = key_of(state) == reference;
    rows.push_back({name_of(state), number(state["frequency"], 6), counted(state["count"]),
                    percent(state["fraction"]), interval(state, "fraction"),
                    stored ? "reference" : ""});
  }
  std::string text = rows.size() > 1 ? table_text(rows) : "";
  if (cell["states"].size() > kMostListedStates) {
    text += fmt::format("  and {} smaller states\n", cell["states"].size() - kMostListedStates);
  }
  if (cell.contains("recovered")) {
    text += fmt::format("Recovered: {} ({}) reach the reference state, branch {}{}\n",
                        percent(cell["recovered"]), interval(cell, "recovered"),
                        cell["reference_branch"].dump(),
                        has_labels(summary) ? "" : " with W = " + reference.dump());
  }
  return text;
}

Row basin_columns(const Json& cell, bool recovery) {
  const Json& states = cell["states"];
  Row row{std::to_string(states.size()), "-", "-", "-"};
  if (!states.empty()) {
    const Json& largest = *std::max_element(states.begin(), states.end(), by_count);
    row = {row[0], name_of(largest), percent(largest["fraction"]), interval(largest, "fraction")};
  }
  row.push_back(counted(cell["undecided"]));
  if (recovery && cell.contains("recovered")) {
    row.insert(row.end(), {percent(cell["recovered"]), interval(cell, "recovered")});
  }
  return row;
}

Row score_columns(const Json& cell) {
  Row row;
  if (cell.contains("mean_order"))
    row = {number(cell["mean_order"], 6), number(cell["mean_mismatch"], 4)};
  for (const char* name : {"slipped", "tuning_rate"}) {
    if (cell.contains(name)) row.push_back(percent(cell[name]));
  }
  if (cell.contains("rate")) row.insert(row.end(), {percent(cell["rate"]), interval(cell, "rate")});
  return row;
}

std::string cells_table(const Json& summary) {
  const bool basins = summary.contains("states");
  const bool recovery = summary["variables"].contains("recovered");
  Row heading;
  for (const auto& axis : summary["listed_cells"].front()["at"].items())
    heading.push_back(axis.key());
  Row results = basins ? Row{"states", has_labels(summary) ? "largest" : "largest W", "share",
                             "95% interval", "undecided"}
                       : Row{"mean order", "mean mismatch"};
  if (summary.contains("best")) results = {"slipped"};
  if (summary["variables"].contains("tuning_rate")) results.emplace_back("tuning rate");
  heading.insert(heading.end(), results.begin(), results.end());
  if (recovery || summary["variables"].contains("rate")) {
    heading.insert(heading.end(), {recovery ? "recovered" : "rate", "95% interval"});
  }

  std::vector<Row> rows{heading};
  for (const Json& cell : summary["listed_cells"]) {
    Row& row = rows.emplace_back();
    for (const Json& coordinate : cell["at"]) row.push_back(number(coordinate, kAxisDigits));
    Row rest{"invalid"};
    if (cell["valid"]) rest = basins ? basin_columns(cell, recovery) : score_columns(cell);
    row.insert(row.end(), rest.begin(), rest.end());
  }
  return table_text(rows) + listed_text(summary);
}

std::string totals_text(const Json& summary) {
  constexpr std::size_t kNamed = 3;
  const Json& states = summary["states"];
  const auto rings = summary["rings"].get<double>();
  std::string text = fmt::format("States found: {}", states.size());
  // Totals would favour the cells that took the most samples.
  if (summary["cells"] > 1 && !states.empty() && !summary["variables"].contains("interval_width")) {
    if (!has_labels(summary))
      text += fmt::format(", from W = {} to {}", name_of(states.front()), name_of(states.back()));
    text += ". Largest over all cells:";
    for (const Json& state : largest_states(states, kNamed)) {
      text += fmt::format("{}{} ({})", has_labels(summary) ? "\n  " : " W = ", name_of(state),
                          percent(state["count"].get<double>() / rings));
    }
  }
  const bool converged = summary.value("labelled_by", "") == "convergence";
  if (converged)
    text += "\nThe labels are by convergence: each run ended when its frequencies agreed";
  text += fmt::format("\nUndecided{}{}: {}", converged ? ", for they never locked" : "",
                      summary["axes"].contains("time") ? " at the longest time" : "",
                      counted(summary["undecided"]));
  if (summary["undecided"] > 0) {
    text += fmt::format(" ({}). Raise solver.time to give them longer",
                        percent(summary["undecided"].get<double>() / rings));
  }
  return text + "\n";
}

std::string checks_text(const Json& summary) {
  std::string text;
  if (summary["partial"])
    text += "This result is PARTIAL: each cell has only as many samples as samples_done says\n";
  if (summary["mixed_hardware"])
    text +=
        "This result mixes hardware that rounds differently, so no single run repeats its bits\n";
  if (summary.value("invalid_cells", 0.0) > 0) {
    text += fmt::format("Invalid cells: {}\n", printable(summary["invalid_reasons"]));
  }
  if (summary.value("cells_without_reference", 0.0) > 0) {
    text +=
        fmt::format("Cells without a reference state, whose results that need one are NaN: {}\n",
                    counted(summary["cells_without_reference"]));
  }
  if (!summary.contains("audit")) return text;
  text += fmt::format("Audit: {} on {} of the {}s, {} of them sensitive",
                      summary["audit"].get<std::string>(), counted(summary["audit_instances"]),
                      instance_word(summary), percent(summary["audit_sensitive_share"]));
  if (summary.contains("audit_median_error")) {
    text += fmt::format(", median error {} rad", number(summary["audit_median_error"], 2));
  }
  return text + "\n";
}

std::string headline(const Json& summary) {
  if (summary["job"] == "states") {
    return fmt::format("states: {} cell{} in {}\n", counted(summary["cells"]),
                       summary["cells"] == 1 ? "" : "s", duration_text(summary["seconds"]));
  }
  return fmt::format("{}: {} {}{} in {} on {} ({}), {} precision\n",
                     summary["job"].get<std::string>(), counted(summary["rings"]),
                     instance_word(summary), summary["rings"] == 1 ? "" : "s",
                     duration_text(summary["seconds"]), summary["backend"].get<std::string>(),
                     summary["device"].get<std::string>(), summary["precision"].get<std::string>());
}

}  // namespace

const char* instance_word(const Json& summary) {
  return summary.contains("topology") ? "network" : "ring";
}

std::string listed_text(const Json& summary) {
  const std::size_t listed = summary["listed_cells"].size();
  if (summary["cells"] == listed) return "";
  return fmt::format("  ({} of {} cells)\n", listed, counted(summary["cells"]));
}

std::string summary_text(const Json& summary) {
  std::string text = headline(summary);
  if (summary.contains("graph")) text += fmt::format("Graph: {}\n", printable(summary["graph"]));
  for (const auto& axis : summary["axes"].items()) {
    if (axis.value().contains("values")) {
      text += fmt::format("Axis {}: {}\n", axis.key(),
                          fmt::join(axis.value()["values"].get<Row>(), ", "));
      continue;
    }
    text += fmt::format("Axis {}: {} value{} from {} to {}\n", axis.key(),
                        counted(axis.value()["count"]), axis.value()["count"] == 1 ? "" : "s",
                        number(axis.value()["lowest"], kAxisDigits),
                        number(axis.value()["highest"], kAxisDigits));
  }
  if (summary.contains("best")) {
    return text + (summary["cells"] > 1 ? cells_table(summary) : "") + recognition_text(summary) +
           checks_text(summary);
  }
  const bool basins = summary.contains("states");
  if (basins && summary["cells"] == 1) {
    text += one_cell_of_basins(summary);
  } else if (basins || summary["job"] == "evolve") {
    text += cells_table(summary);
  }
  if (basins) text += totals_text(summary);
  return text + study_text(summary) + checks_text(summary);
}

}  // namespace ringsweep::cli

// The part of a summary that only a recognition has: its best cell, in full.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <sstream>

#include "host/cli/summary.hpp"

namespace ringsweep::cli {
namespace {

constexpr std::uint64_t kMostListedLabels = 16;
constexpr std::size_t kMostListedGroups = 25;

void copy_share(const ResultReader& result, const std::string& name, std::uint64_t element,
                const std::string& as, Json& into) {
  if (!result.has_variable(name)) return;
  for (const char* end : {"", "_low", "_high"}) into[as + end] = result.at(name + end, element);
}

Json confusion_of(const ResultReader& result, std::uint64_t cell) {
  const std::uint64_t labels = result.element_count("label");
  Json rows = Json::array();
  for (std::uint64_t row = 0; row < labels; ++row)
    rows.push_back(result.read("confusion", (cell * labels + row) * labels, labels));
  return {{"labels", result.words("label")}, {"counts", rows}};
}

std::string share_text(const Json& holder, const std::string& name) {
  if (std::isnan(holder[name].get<double>())) return "none to count";
  return fmt::format("{} ({})", percent(holder[name]), interval(holder, name));
}

std::string rate_text(const Json& summary) {
  const Json& best = summary["best"];
  std::vector<std::string> at;
  for (const auto& axis : best["at"].items())
    at.push_back(axis.key() + " = " + number(axis.value(), 10));
  std::string text = at.empty() ? "" : fmt::format("Best cell: {}\n", fmt::join(at, ", "));
  if (best.contains("tuning_rate")) {
    text += fmt::format("Tuning rate: {} on {} queries\n", share_text(best, "tuning_rate"),
                        counted(summary["tuning_queries"]));
  }
  text += fmt::format("{}: {} on {} queries, with {} templates, protocol {}\n",
                      best.contains("tuning_rate") ? "Test rate" : "Rate", share_text(best, "rate"),
                      counted(summary["queries"]), counted(summary["templates"]),
                      summary["protocol"].get<std::string>());
  if (best["optimistic"])
    text +=
        "This rate is optimistic: the same queries chose the settings. Add data.tuning for a fair "
        "one\n";
  if (best.contains("threshold_used")) {
    text += fmt::format("Threshold {}: false accepts {}, false rejects {}\n",
                        number(best["threshold_used"], 4), share_text(best, "false_accept"),
                        share_text(best, "false_reject"));
  }
  return text + fmt::format("Runs that slipped: {}\n", percent(best["slipped"]));
}

std::string baselines_text(const Json& baselines, const std::string& instance) {
  std::vector<Row> rows{
      {"baseline", "rate", "95% interval", instance + "'s gain in points", "95% interval"}};
  for (const auto& entry : baselines.items()) {
    const Json& baseline = entry.value();
    const auto points = [&](const char* name) {
      return fmt::format("{:+.2f}", 100 * baseline[name].get<double>());
    };
    rows.push_back({entry.key(), percent(baseline["rate"]), interval(baseline, "rate"),
                    points("difference"),
                    points("difference_low") + " to " + points("difference_high")});
  }
  return table_text(rows, 1);
}

std::string groups_text(const Json& groups) {
  if (groups.size() > kMostListedGroups) return "";
  std::vector<Row> rows{{"group", "rate", "95% interval"}};
  for (const Json& group : groups)
    rows.push_back({printable(group["group"]), percent(group["rate"]), interval(group, "rate")});
  return table_text(rows, 1);
}

std::string confusion_text(const Json& confusion) {
  std::vector<Row> rows{{"true \\ predicted"}};
  for (const Json& label : confusion["labels"]) {
    rows.front().push_back(printable(label));
    const Json& counts = confusion["counts"][rows.size() - 1];
    Row& row = rows.emplace_back(1, printable(label));
    for (const Json& count : counts)
      row.push_back(count == 0 ? "."
                               : fmt::format("{:.10g}", std::round(10 * count.get<double>()) / 10));
  }
  return table_text(rows, 1);
}

}  // namespace

void add_recognition(const ResultReader& result, Json& summary) {
  summary["protocol"] = result.text("protocol");
  summary["templates"] = result.element_count("template");
  summary["queries"] = result.element_count("query");
  summary["tuning_queries"] = static_cast<std::uint64_t>(result.number("tuning_queries"));
  summary["notes"] = Json::array();
  std::istringstream notes(result.has_attribute("notes") ? result.text("notes") : "");
  for (std::string note; std::getline(notes, note);) summary["notes"].push_back(note);

  const auto cell = static_cast<std::uint64_t>(result.at("best_cell", 0));
  Json best = cell_summary(result, cell);
  best["optimistic"] = result.at("optimistic", 0) != 0;
  best["config"] = result.text("best_config");
  const std::vector<std::string> baselines = result.words("baseline");
  for (std::size_t b = 0; b < baselines.size(); ++b) {
    copy_share(result, "baseline_rate", cell * baselines.size() + b, "rate",
               best["baselines"][baselines[b]]);
    copy_share(result, "baseline_difference", cell * baselines.size() + b, "difference",
               best["baselines"][baselines[b]]);
  }
  if (result.has_variable("group_rate")) {
    const std::vector<std::string> groups = result.words("group");
    for (std::size_t g = 0; g < groups.size(); ++g) {
      best["groups"].push_back({{"group", groups[g]}});
      copy_share(result, "group_rate", cell * groups.size() + g, "rate", best["groups"].back());
    }
  }
  if (result.element_count("label") <= kMostListedLabels)
    best["confusion"] = confusion_of(result, cell);
  summary["best"] = best;
}

std::string recognition_text(const Json& summary) {
  const Json& best = summary["best"];
  std::string text =
      rate_text(summary) + "\n" + baselines_text(best["baselines"], instance_word(summary)) + "\n";
  if (const std::string groups = best.contains("groups") ? groups_text(best["groups"]) : "";
      !groups.empty())
    text += groups + "\n";
  if (best.contains("confusion")) text += confusion_text(best["confusion"]) + "\n";
  for (const Json& note : summary["notes"]) text += "Note: " + printable(note) + "\n";
  return text;
}

}  // namespace ringsweep::cli

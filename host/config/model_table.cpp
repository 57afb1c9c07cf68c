// model.table: one cell per row, for values that vary together.
#include <fmt/format.h>

#include <charconv>

#include "host/config/reader.hpp"
#include "host/io/spelling.hpp"

namespace ringsweep {
namespace {

constexpr std::string_view kKey = "model.table";

// A column is named like its key, with or without the section, or like its axis.
std::optional<Parameter> parameter_named(std::string_view name, bool recognition) {
  if (recognition && name == "size") return Parameter::feature_size;
  for (std::size_t p = 0; p < kParameters.size(); ++p) {
    const std::string_view key = kParameters[p].key;
    if (name == key || name == key.substr(key.find('.') + 1) || name == kParameters[p].axis) {
      return static_cast<Parameter>(p);
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> delay_named(std::string_view name) {
  constexpr std::string_view kPrefix = "delay_";
  if (!name.starts_with(kPrefix)) return std::nullopt;
  std::size_t site = 0;
  const char* last = name.data() + name.size();
  const auto [end, error] = std::from_chars(name.data() + kPrefix.size(), last, site);
  return error == std::errc() && end == last ? std::optional(site) : std::nullopt;
}

[[noreturn]] void refuse_column(const Document& document, const std::string& name) {
  if (name == "a" || name == "b" || name == "samples") {
    document.refuse(
        kKey, fmt::format(
                  "has the column {0}, which spans the starts within a cell. Give it as start.{0}",
                  name));
  }
  std::vector<std::string> known{"delay_0"};
  for (const ParameterSpec& spec : kParameters) known.emplace_back(spec.axis);
  const std::optional<std::string> nearest = nearest_key(name, known);
  document.refuse(kKey, fmt::format("has the unknown column {}. {}", in_quotes(name),
                                    nearest ? "The nearest known one is " + *nearest
                                            : "Name it like a key that can be an axis"));
}

NumberTable delay_rows(const Document& document,
                       const std::map<std::size_t, std::vector<double>>& columns) {
  NumberTable rows{{}, columns.size(), {}};
  if (columns.rbegin()->first + 1 != columns.size()) {
    document.refuse(kKey, "has a gap in its delay columns. Number them from delay_0 on");
  }
  for (std::size_t row = 0; row < columns.begin()->second.size(); ++row) {
    for (const auto& column : columns) rows.values.push_back(column.second[row]);
  }
  return rows;
}

}  // namespace

void ConfigReader::read_table() {
  if (!document_.has(kKey)) return;
  const NumberTable table = document_.file(kKey);
  if (table.header.empty()) {
    document_.refuse(kKey, "has no header. Give a CSV file with a name above each column");
  }
  table_rows_ = table.rows();

  std::map<std::size_t, std::vector<double>> delays;
  for (std::size_t column = 0; column < table.columns; ++column) {
    const std::string name = lower_case(table.header[column]);
    std::vector<double> values(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) values[row] = table.row(row)[column];

    bool is_new = true;
    if (const std::optional<std::size_t> site = delay_named(name)) {
      is_new = delays.emplace(*site, values).second;
      config_.table_columns.push_back({fmt::format("delay_{}", *site), "delay", values});
    } else if (const std::optional<Parameter> parameter =
                   parameter_named(name, config_.recognition.has_value())) {
      const ParameterSpec& spec = spec_of(*parameter);
      if (document_.has(spec.key)) {
        document_.refuse(spec.key, "is also a column of model.table. Give it in one place");
      }
      for (const double value : values) {
        document_.check_range(kKey, value, spec.range, " in its column " + name);
      }
      is_new = unread_columns_.emplace(*parameter, values).second;
      config_.table_columns.push_back(
          {std::string(spec.axis), std::string(spec.description), values, spec.range.integer});
    } else {
      refuse_column(document_, table.header[column]);
    }
    if (!is_new) document_.refuse(kKey, fmt::format("has the column {} twice. Remove one", name));
  }
  if (!delays.empty() && config_.recognition) {
    document_.refuse(
        kKey, "has columns of delays, but a recognition takes them from its templates. Give tau");
  }
  if (!delays.empty()) {
    config_.pattern = {
        PatternKind::delays, delay_rows(document_, delays), std::string(kKey), "row", {}};
  }
}

}  // namespace ringsweep

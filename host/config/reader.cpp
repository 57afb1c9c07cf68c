#include "host/config/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/config/axes.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {

bool ConfigReader::is_given(Parameter parameter) const {
  return unread_columns_.contains(parameter) || document_.has(spec_of(parameter).key);
}

void ConfigReader::read(Parameter parameter) {
  const ParameterSpec& spec = spec_of(parameter);
  Setting& setting = config_[parameter];
  if (auto column = unread_columns_.extract(parameter)) {
    setting.values = std::move(column.mapped());
    setting.axis = "row";
    return;
  }
  setting.values = read_values(document_, std::string(spec.key), spec.range);
  if (document_.kind(spec.key) == ValueKind::table) setting.axis = spec.axis;
}

void ConfigReader::read_or(Parameter parameter, double fallback) {
  const ParameterSpec& spec = spec_of(parameter);
  if (!is_given(parameter)) document_.set(spec.key, Document::number_in(spec.range, fallback));
  read(parameter);
}

void ConfigReader::read_if_given(Parameter parameter) {
  if (is_given(parameter)) read(parameter);
}

bool ConfigReader::flag_or(std::string_view key, bool fallback) {
  document_.set_default(key, fallback);
  return document_.flag(key);
}

void ConfigReader::imply_size(const std::string& key, std::size_t size) {
  if (size < kMinRingSize || size > kMaxRingSize) {
    document_.refuse(key, fmt::format("has {} values in a row. Give one per oscillator, {} to {}",
                                      size, kMinRingSize, count_text(kMaxRingSize)));
  }
  if (!config_[Parameter::size].is_set()) {
    size_key_ = key;
    read_or(Parameter::size, static_cast<double>(size));
  }
  for (const double given : config_[Parameter::size].values) {
    if (given != static_cast<double>(size)) {
      document_.refuse(
          key, fmt::format("has {} values in a row, but {} makes a {} of {}. Give "
                           "one value per oscillator",
                           size, size_key_, document_.has("model.topology") ? "network" : "ring",
                           given));
    }
  }
}

std::size_t ConfigReader::smallest_size() const {
  const std::vector<double>& sizes = config_[Parameter::size].values;
  if (sizes.empty()) {
    document_.refuse("model.size",
                     "is missing. Add it, or a list for model.pattern or model.delays");
  }
  return static_cast<std::size_t>(*std::min_element(sizes.begin(), sizes.end()));
}

void ConfigReader::lay_out_axes() {
  std::vector<Axis>& axes = config_.axes;
  if (table_rows_ > 0) axes.push_back(counting_axis("row", "row of the table", table_rows_));
  for (std::size_t p = 0; p < kParameters.size(); ++p) {
    const ParameterSpec& spec = kParameters[p];
    const auto parameter = static_cast<Parameter>(p);
    if (parameter == Parameter::omega && pattern_count > 0) {
      axes.push_back(counting_axis("pattern", "stored pattern", pattern_count));
    }
    Setting& setting = config_[parameter];
    if (setting.axis != spec.axis) continue;
    Axis axis{setting.axis, std::string(spec.description), setting.values, spec.range.integer};
    if (parameter == Parameter::score) {
      for (const double score : axis.values)
        axis.words.emplace_back(kScoreNames[static_cast<std::size_t>(score)]);
    }
    if (parameter == Parameter::time) {
      take_times(std::move(axis));
    } else if (parameter == Parameter::threshold && config_.recognition) {
      config_.threshold_axis = std::move(axis);
    } else {
      axes.push_back(std::move(axis));
    }
  }
  // The score at T = 0 is one of a recognition's baselines.
  std::vector<double>& earlier = config_.earlier_times;
  if (config_.recognition && (earlier.empty() || earlier.front() > 0))
    earlier.insert(earlier.begin(), 0);

  config_.cell_count = config_.template_count();
  auto cells = static_cast<double>(std::max(config_.cell_count, config_.threshold_count()));
  std::vector<std::string> factors;
  if (cells > 1) {
    factors.push_back(
        fmt::format("{} {}", count_text(static_cast<std::uint64_t>(cells)),
                    config_.threshold_count() > config_.cell_count ? "threshold" : "templates"));
  }
  for (const Axis& axis : axes) {
    cells *= static_cast<double>(axis.values.size());
    factors.push_back(fmt::format("{} {}", count_text(axis.values.size()), axis.name));
  }
  if (cells > kMaxCells) {
    document_.refuse(fmt::format("the sweep of {}", fmt::join(factors, " × ")),
                     fmt::format("has {:.3g} cells. Lower the axes' count to make at most {}",
                                 cells, count_text(kMaxCells)));
  }
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    const AxisPlace place{config_.cell_count, axis->values.size()};
    config_.cell_count *= place.length;
    for (Setting& setting : config_.settings) {
      if (setting.axis == axis->name) setting.place = place;
    }
    if (config_.pattern.axis == axis->name) config_.pattern.place = place;
  }
  if (config_.recognition) {
    config_.pattern.place = {1, config_.template_count()};
    config_[Parameter::size] = config_[Parameter::feature_size];
  }
}

// Each ring runs to the longest time, and passes the others on its way.
void ConfigReader::take_times(Axis axis) {
  if (axis.values.size() > kMaxTimes) {
    document_.refuse("solver.time", fmt::format("has {} values. Give at most {}",
                                                axis.values.size(), count_text(kMaxTimes)));
  }
  std::vector<double>& times = config_.earlier_times = axis.values;
  std::sort(times.begin(), times.end());
  config_[Parameter::time] = {{times.back()}, {}, {}};
  times.pop_back();
  config_.time_axis = std::move(axis);
}

void ConfigReader::refuse_unused_columns(const std::string& situation) const {
  if (unread_columns_.empty()) return;
  document_.refuse("model.table",
                   fmt::format("has a column for {}, which has no effect {}. Remove the column",
                               spec_of(unread_columns_.begin()->first).key, situation));
}

}  // namespace ringsweep

// The section [measures].
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/config/axes.hpp"
#include "host/config/reader.hpp"
#include "host/theory/basin_geometry.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

void require_even_spacing(const Document& document, const Axis& axis) {
  const std::vector<double>& values = axis.values;
  const double spacing = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (std::abs(values[i] - values[i - 1] - spacing) <= 1e-3 * std::abs(spacing)) continue;
    document.refuse(
        "start." + axis.name,
        "is not evenly spaced, as the boxes and distances of [measures] need. Give "
        "from, to and count, or set measures.entropy and measures.uncertainty to false");
  }
}

void read_plane_measures(ConfigReader& reader) {
  constexpr std::int64_t kUsualBox = 5;
  Document& document = reader.document();
  const StartConfig& start = reader.config().start;
  MeasuresConfig& measures = reader.config().measures;
  const std::size_t side = std::min(start.a.values.size(), start.b.values.size());
  const auto require_side = [&](const std::string& key, std::size_t points) {
    if (side >= points) return;
    document.refuse(key, fmt::format("needs {} points along start.a and start.b, and one has {}. "
                                     "Raise their count, or set it to false",
                                     points, side));
  };
  if (reader.flag_or("measures.entropy", true)) {
    document.set_default("measures.box", kUsualBox);
    measures.box = static_cast<std::size_t>(document.number("measures.box", {2, 1000, true}));
    require_side("measures.entropy", measures.box);
  }
  measures.uncertainty = reader.flag_or("measures.uncertainty", true);
  if (measures.uncertainty) require_side("measures.uncertainty", kFewestPointsForUncertainty);
  if (!measures.needs_labels()) return;
  require_even_spacing(document, start.a);
  require_even_spacing(document, start.b);
}

// 0 for the rings that start settled, and then twenty to a decade, rounded to three digits. Nearly
// all rings settle within a few 1/κ, or just after a delay.
std::vector<double> usual_settle_times(const SweepConfig& config) {
  constexpr int kToADecade = 20;
  double weakest = kLargestNumber;
  double strongest = 1 / kLargestNumber;
  for (const double kappa :
       config[config[Parameter::kappa].is_set() ? Parameter::kappa : Parameter::kappa_mean]
           .values) {
    if (kappa < 1 / kLargestNumber) continue;
    weakest = std::min(weakest, kappa);
    strongest = std::max(strongest, kappa);
  }
  if (weakest > strongest) weakest = strongest = 1;
  double delay = 0;
  for (const double tau : config.pattern.kind == PatternKind::delays
                              ? config.pattern.rows.values
                              : config[Parameter::tau].values)
    delay = std::max(delay, tau);

  std::vector<double> times{0};
  // A network takes far longer to converge than a ring to settle.
  const double last = (config.network ? 1e4 : 1) * (1e3 / weakest + 10 * delay);
  for (auto k = static_cast<int>(std::floor(kToADecade * std::log10(0.1 / strongest)));
       times.back() < last; ++k) {
    times.push_back(std::stod(fmt::format("{:.2e}", std::pow(10.0, 1.0 * k / kToADecade))));
  }
  return times;
}

std::vector<double> read_settle_times(ConfigReader& reader) {
  const std::string key = "measures.settle_times";
  if (!reader.document().has(key)) return usual_settle_times(reader.config());
  std::vector<double> times = read_values(reader.document(), key, kNotNegative);
  if (times.size() > kMaxTimes) {
    reader.document().refuse(
        key, fmt::format("has {} values. Give at most {}", times.size(), count_text(kMaxTimes)));
  }
  std::sort(times.begin(), times.end());
  return times;
}

}  // namespace

void read_measures(ConfigReader& reader) {
  SweepConfig& config = reader.config();
  if (!reader.document().has("measures")) return;
  if (config.job != "basins")
    reader.document().refuse("measures", "belongs to the job \"basins\". Remove the section");
  if (config.start.kind == StartKind::plane) read_plane_measures(reader);
  if (!reader.flag_or("measures.settling", true)) return;
  config.measures.settle_times = read_settle_times(reader);

  // The back ends count rings by the first of the earlier times by which they have settled.
  std::vector<double>& times = config.earlier_times;
  for (const double time : config.measures.settle_times) {
    if (!config.time_axis || time < config[Parameter::time].values.front()) times.push_back(time);
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
}

}  // namespace ringsweep

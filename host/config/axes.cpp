#include "host/config/axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ringsweep {
namespace {

// 0.3 rather than 0.30000000000000004, so that ds.sel(kappa=0.3) finds it. `scale` bounds the
// numbers whose rounding went into `value`.
double tidied(double value, double scale) {
  constexpr int kLargestExactPower = 22;
  const double decimals = 11 - std::floor(std::log10(scale));
  if (!(decimals >= 0 && decimals <= kLargestExactPower)) return value;
  const double unit = std::pow(10.0, decimals);
  const double tidy = std::rint(value * unit) / unit + 0.0;
  return std::abs(tidy - value) <= 1e-15 * scale ? tidy : value;
}

std::vector<double> read_spaced(Document& document, const std::string& key) {
  const double from = document.number(key + ".from", {});
  const double to = document.number(key + ".to", {});
  const auto count =
      static_cast<std::size_t>(document.number(key + ".count", {1, kMaxAxisLength, true}));
  const bool geometric = document.has(key + ".log") && document.flag(key + ".log");
  if (geometric && (from == 0 || to == 0 || (from < 0) != (to < 0))) {
    document.refuse(key, "has log = true, so give `from` and `to` the same sign, and neither 0");
  }
  if (count == 1 && from != to) {
    document.refuse(key, "has count = 1, which cannot include both ends. Give a plain number");
  }

  std::vector<double> values(count, from);
  values.back() = to;
  for (std::size_t i = 1; i + 1 < count; ++i) {
    const long double along = static_cast<long double>(i) / static_cast<long double>(count - 1);
    const auto value =
        static_cast<double>(geometric ? from * std::pow(static_cast<long double>(to) / from, along)
                                      : from + (static_cast<long double>(to) - from) * along);
    values[i] = tidied(value, geometric ? std::abs(value) : std::max(std::abs(from), std::abs(to)));
  }
  return values;
}

}  // namespace

std::vector<double> read_values(Document& document, const std::string& key,
                                const NumberRange& range) {
  if (document.kind(key) == ValueKind::list) {
    document.refuse(key,
                    "is a bare list, and takes one number for the whole ring. For an axis, "
                    "write { values = [...] }");
  }
  if (document.kind(key) != ValueKind::table) return {document.number(key, range)};

  document.allow_only(key,
                      {key + ".from", key + ".to", key + ".count", key + ".log", key + ".values"});
  const bool listed = document.has(key + ".values");
  for (const char* part : {".from", ".to", ".count", ".log"}) {
    if (listed && document.has(key + part)) {
      document.refuse(key + part, "cannot go with `values`. Give one form of axis");
    }
  }
  std::vector<double> values = listed ? document.list(key + ".values") : read_spaced(document, key);
  for (const double value : values) document.check_range(key, value, range, " on its axis");

  std::vector<double> sorted = values;
  if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end()) {
    document.refuse(key, fmt::format("has {} twice on its axis. Give each value once", *twice));
  }
  return values;
}

Axis counting_axis(const std::string& name, const std::string& description, std::size_t length) {
  Axis axis{name, description, std::vector<double>(length), true};
  std::iota(axis.values.begin(), axis.values.end(), 0.0);
  return axis;
}

}  // namespace ringsweep

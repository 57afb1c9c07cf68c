// The start `history`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/config/reader.hpp"
#include "host/io/spelling.hpp"
#include "ringsweep/numerics/portable.hpp"

namespace ringsweep {
namespace {

const std::string kValues = "start.values";

// Phases saved modulo 2π jump where the true ones do not, and a cubic through a jump is nonsense.
void refuse_wrapped(const Document& document, const StartConfig& start, std::size_t size) {
  constexpr double kRounding = 1e-3;
  const std::vector<double>& values = start.given.values;
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  if (*highest - *lowest > kTwoPi + kRounding) return;
  for (std::size_t i = size; i < values.size(); ++i) {
    const std::size_t time = i % start.given.columns / size;
    const double jump = values[i] - values[i - size];
    if (time == 0 || std::abs(jump) <= kTwoPi / 2) continue;
    document.refuse(
        kValues, fmt::format("stays within one turn and jumps by {:.3g} at [{}, {}, {}], as phases "
                             "taken modulo 2π do. Pass it through numpy.unwrap along time, or give "
                             "a finer spacing",
                             jump, i / start.given.columns, time, i % size));
  }
}

void measure(const NumberTable& rows, std::size_t size, HistoryConfig& history) {
  double roughest = 0;
  for (std::size_t sample = 0; sample < rows.rows(); ++sample) {
    const std::span<const double> y = rows.row(sample);
    for (std::size_t i = size; i < y.size(); ++i) {
      const double slope = (y[i] - y[i - size]) / history.spacing;
      history.lowest_slope = std::min(history.lowest_slope, slope);
      history.highest_slope = std::max(history.highest_slope, slope);
      if (i < 4 * size) continue;
      roughest = std::max(roughest, std::abs(y[i] - 4 * y[i - size] + 6 * y[i - 2 * size] -
                                             4 * y[i - 3 * size] + y[i - 4 * size]));
    }
  }
  history.roughness = std::sqrt(std::sqrt(roughest)) / history.spacing;
}

}  // namespace

void read_history(ConfigReader& reader) {
  Document& document = reader.document();
  StartConfig& start = reader.config().start;
  start.kind = StartKind::history;
  NumberStack stack = document.stack(kValues);
  const std::size_t size = stack.table.columns;
  const std::size_t length = stack.table.rows() / stack.layers;
  if (length < 2) {
    document.refuse(kValues,
                    "has a single time. Give sample × time × oscillator with at least two times, "
                    "or start.kind = \"given\" for straight histories");
  }
  const std::vector<std::string>& header = stack.table.header;
  if (!header.empty() && (lower_case(header[0]) == "t" || lower_case(header[0]) == "time")) {
    document.refuse(
        kValues,
        "has a column of times. Leave it out: the rows are start.spacing apart, and the "
        "last is t = 0");
  }
  reader.imply_size(kValues, size);
  stack.table.row_names.clear();  // they are times
  order_by_nodes(document, kValues, reader.nodes, stack.table);
  start.history.length = static_cast<std::uint32_t>(length);
  start.history.spacing = document.number("start.spacing", kPositive);
  start.given = {{}, length * size, std::move(stack.table.values)};
  start.samples = stack.layers;
  refuse_wrapped(document, start, size);
  measure(start.given, size, start.history);
}

}  // namespace ringsweep

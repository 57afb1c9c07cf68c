#include "host/cli/text_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/io/spelling.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep::cli {
namespace {

// In characters of UTF-8.
std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(),
                       [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

}  // namespace

std::string json_text(const Json& json) {
  // Paths need not be UTF-8, but JSON must be.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string printable(const Json& text) { return shortened(text.get<std::string>(), 2000); }

std::string counted(const Json& count) { return count_text(count.get<std::uint64_t>()); }

std::string number(const Json& value, int digits) {
  if (value.is_string()) return printable(value);
  const double x = value.is_null() ? NAN : value.get<double>();
  return std::isnan(x) ? "-" : fmt::format("{:.{}g}", x, digits);
}

std::string percent(double share) {
  if (std::isnan(share)) return "-";
  const bool tiny = share > 0 && share < 1e-3;
  return tiny ? fmt::format("{:.2g}%", 100 * share) : fmt::format("{:.2f}%", 100 * share);
}

std::string interval(const Json& holder, const std::string& name) {
  if (std::isnan(holder[name].get<double>())) return "-";
  return percent(holder[name + "_low"]) + " to " + percent(holder[name + "_high"]);
}

std::string table_text(const std::vector<Row>& rows, std::size_t left_columns) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], width_of(row[c]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::string gap(widths[c] - width_of(row[c]), ' ');
      text += "  " + (c < left_columns ? row[c] + gap : gap + row[c]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace ringsweep::cli

#include "host/io/delimited.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/io/spelling.hpp"
#include "ringsweep/errors.hpp"

namespace ringsweep {
namespace {

std::string_view trim(std::string_view text, std::string_view blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) return;
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos;
       done = at + from.size())
    replaced.append(text, done, at - done).append(to);
  text = replaced.append(text, done);
}

constexpr std::size_t kNowhere = std::string_view::npos;

// The quote that closes the one at `open`. Two in a row stand for one (RFC 4180, section 2).
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t at = text.find('"', open + 1);
  while (at != kNowhere && text.substr(at + 1).starts_with('"')) at = text.find('"', at + 2);
  return at;
}

// The separator is not known yet, so a quoted field is one with any of them on both sides.
std::size_t line_length(std::string_view text) {
  const auto is_edge = [](char c) { return std::string_view(",;\t| \r\n").find(c) != kNowhere; };
  const std::string_view stops = text.starts_with("# ") ? "\r\n" : "\r\n\"";
  std::size_t at = text.find_first_of(stops);
  for (; at != kNowhere && text[at] == '"'; at = text.find_first_of(stops, at + 1)) {
    if (at > 0 && !is_edge(text[at - 1])) continue;
    const std::size_t close = closing_quote(text, at);
    if (close != kNowhere && (close + 1 == text.size() || is_edge(text[close + 1]))) at = close;
  }
  return std::min(at, text.size());
}

// Takes the first field from `rest`, and leaves its separator.
std::string take_field(std::string_view& rest, char separator) {
  const std::string_view blanks = separator == '\t' ? " " : " \t";
  rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
  const std::size_t close = rest.starts_with('"') ? closing_quote(rest, 0) : kNowhere;
  const std::string_view written =
      rest.substr(0, rest.find(separator, close == kNowhere ? 0 : close));
  rest.remove_prefix(written.size());

  const bool quoted = close != kNowhere && trim(written, blanks).size() == close + 1;
  std::string field(quoted ? written.substr(1, close - 1) : written);
  if (quoted) replace_all(field, "\"\"", "\"");
  replace_all(field, "\r\n", "\n");
  replace_all(field, "\u00A0", " ");
  return std::string(trim(field, " \t"));
}

}  // namespace

std::vector<TextLine> content_lines(std::string_view text) {
  if (text.find('\0') != kNowhere) {
    throw BadInput(
        "the file is neither UTF-8 text nor an array that this key takes (UTF-16?). Save it as CSV "
        "UTF-8, with numpy.save, or with writematrix");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());

  std::vector<TextLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, line_length(text));
    // A lone "" is how pandas writes a missing value in a single column.
    if (line == "\"\"" || !trim(line, " \t,;|\"").empty())
      lines.push_back({number, trim(line, " ")});
    number += std::count(line.begin(), line.end(), '\n');
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  // Excel reads the separator from such a first line, and some programs write it for that.
  if (!lines.empty() && lines.front().text.size() == 5 && lines.front().text.starts_with("sep="))
    lines.erase(lines.begin());
  return lines;
}

Fields split_fields(std::string_view line, char separator) {
  Fields fields{take_field(line, separator)};
  while (!line.empty()) {
    line.remove_prefix(1);
    fields.push_back(take_field(line, separator));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

Fields split_names(std::string_view line, char separator) {
  Fields names;
  for (std::string& field : split_fields(line, separator)) {
    const bool is_unit = field.size() > 2 && (field.starts_with('[') || field.starts_with('('));
    if (separator == ' ' && is_unit && !names.empty()) {
      names.back() += " " + field;
    } else {
      names.push_back(std::move(field));
    }
  }
  return names;
}

bool is_missing_value(std::string_view text) {
  const std::string_view field = text.substr(0, text.find_first_of("\",;\t |"));
  return field == "NA" || field == "N/A" || field == "n/a" || field == "#N/A" || text == "\"\"" ||
         (field.starts_with('#') && (field.ends_with('!') || field.ends_with('?')));
}

bool is_comment(const TextLine& line) {
  return (line.text.starts_with('#') || line.text.starts_with('%')) && !is_missing_value(line.text);
}

bool has_separator(std::string_view line, char separator) {
  bool quoted = false;
  for (const char letter : line) {
    quoted = quoted != (letter == '"');
    if (letter == separator && !quoted) return true;
  }
  return false;
}

std::optional<double> parse_number(std::string field) {
  replace_all(field, "\u2212", "-");
  std::replace(field.begin(), field.end(), ',', '.');
  const char* first = field.data() + (field.starts_with('+') && !field.starts_with("+-") ? 1 : 0);
  const char* last = field.data() + field.size();
  double value = 0;
  const auto [end, error] = std::from_chars(first, last, value);
  if (error != std::errc() || end != last) return std::nullopt;
  return value;
}

bool counts_from_zero(std::span<const std::string> fields) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] != std::to_string(i)) return false;
  }
  return !fields.empty();
}

void check_titles(std::span<const TextLine> lines, char separator, std::size_t columns) {
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (is_comment(lines[i])) continue;
    const Fields fields = split_fields(lines[i].text, separator);
    const auto numbers = static_cast<std::size_t>(std::count_if(
        fields.begin(), fields.end(), [](auto& field) { return parse_number(field).has_value(); }));
    // Any sentence has spaces, but one that stands apart is no header.
    const bool in_columns = separator != ' ' || lines[i].number + 1 == lines[i + 1].number;
    if (2 * numbers <= fields.size() && !(columns > 1 && fields.size() == columns && in_columns))
      continue;
    refuse_line(
        lines[i].number,
        fmt::format("{} could be a title, or a line of the table below. Start it with #, or "
                    "remove it",
                    in_quotes(lines[i].text)));
  }
}

void refuse_line(std::size_t line, const std::string& problem) {
  throw BadInput(fmt::format("line {}: {}", line, problem));
}

void refuse_encoding(const TextLine& line) {
  refuse_line(line.number, "this is not UTF-8 text. Save the file as CSV UTF-8");
}

double NumberReader::read(const std::string& field, std::size_t line, std::size_t column) {
  const std::optional<double> value = parse_number(field);
  if (!value || !std::isfinite(*value)) {
    refuse_line(line, fmt::format("{} in column {} is not a finite number. Write it as in 1234.5",
                                  in_quotes(field), column));
  }
  points_ = points_ || field.find('.') != std::string::npos;
  commas_ = commas_ || field.find(',') != std::string::npos;
  if (const std::size_t comma = field.find(','); comma != std::string::npos) {
    const bool like_thousands =
        comma + 4 == field.size() && std::abs(*value) >= 1 && std::abs(*value) < 1000;
    if (like_thousands && !grouped_) grouped_ = {line, field};
    decimal_commas_ = decimal_commas_ || !like_thousands;
  }
  if (points_ && commas_) {
    refuse_line(line, fmt::format("{}: the numbers have both points and commas, so one may mark "
                                  "thousands. Use one decimal mark and no grouping",
                                  in_quotes(field)));
  }
  return *value;
}

void NumberReader::finish(char separator) const {
  // Where the comma is the decimal mark, programs do not part columns with it.
  if (separator != ',' || !grouped_ || decimal_commas_) return;
  refuse_line(grouped_->first,
              fmt::format("{}: the comma could be a decimal mark, or mark thousands. Write the "
                          "numbers with points, and without grouping",
                          in_quotes(grouped_->second)));
}

}  // namespace ringsweep
